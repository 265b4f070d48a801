#pragma once

#include <histedit.h>

#include <filesystem>
#include <memory>
#include <string>

namespace rook::cli {

// The lines typed in this session and in earlier ones. If the file cannot be used, they last only
// as long as the session.
class LineHistory {
 public:
  explicit LineHistory(std::filesystem::path file);

  void attach_to(EditLine* editor) const;
  void add(const std::string& line);

 private:
  using List = std::unique_ptr<History, decltype(&history_end)>;

  static List make_list();
  // False if there is a file that libedit cannot read, which is then left as it is.
  bool load_into(const List& list) const;

  std::filesystem::path file_;
  List lines_;
};

}  // namespace rook::cli
