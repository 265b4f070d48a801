#pragma once

#include <histedit.h>

#include <clocale>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "session/history.h"
#include "session/words.h"

namespace rook::cli {

// Reads lines from the terminal, with editing, history and completion. The terminal is in its
// usual mode except during read().
class LineEditor {
 public:
  // Gives the words that could stand where `partial` does, after `before`.
  using Completer = std::function<Words(const Words& before, const std::string& partial)>;

  LineEditor(std::string prompt, const std::filesystem::path& history_file, Completer completer);
  ~LineEditor();
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;

  // Empty after Ctrl-D, or if the terminal is gone. Throws Interrupted.
  std::optional<std::string> read();

 private:
  static LineEditor& owner_of(EditLine* editor);
  static char* on_prompt(EditLine* editor);
  static int on_read(EditLine* editor, wchar_t* key);
  static unsigned char on_tab(EditLine* editor, int key);

  void bind_keys();
  std::optional<char> read_byte();
  std::optional<wchar_t> read_key();
  void suspend();
  unsigned char complete();

  std::string prompt_;
  Completer completer_;
  locale_t utf8_;  // Null if the system has none.
  std::unique_ptr<LineHistory> history_;
  EditLine* editor_ = nullptr;
  bool is_cancelled_ = false;
};

}  // namespace rook::cli
