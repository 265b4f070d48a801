#include "session/line_editor.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cwchar>

#include "layout.h"
#include "rook/support/error.h"
#include "rook/support/interrupt.h"
#include "rook/support/utf8.h"
#include "terminal.h"

namespace rook::cli {
namespace {

constexpr wchar_t control_c = 3;
constexpr wchar_t control_z = 26;
constexpr int poll_period_ms = 50;

// libedit needs a locale to edit UTF-8, and nothing else in rook may depend on one.
class LocaleInUse {
 public:
  explicit LocaleInUse(locale_t locale) : previous_(uselocale(locale)) {}
  ~LocaleInUse() { uselocale(previous_); }
  LocaleInUse(const LocaleInUse&) = delete;
  LocaleInUse& operator=(const LocaleInUse&) = delete;

 private:
  locale_t previous_;
};

std::string shared_start(const Words& words) {
  const std::string& first = words.front();
  std::size_t size = first.size();
  for (const std::string& word : words) {
    const auto differs = std::ranges::mismatch(first, word).in1;
    size = std::min(size, static_cast<std::size_t>(differs - first.begin()));
  }
  while (size > 0 && is_inside_character(first, size))
    --size;
  return first.substr(0, size);
}

}  // namespace

LineEditor::LineEditor(std::string prompt, const std::filesystem::path& history_file,
                       Completer completer)
    : prompt_(std::move(prompt)),
      completer_(std::move(completer)),
      utf8_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)) {
  const LocaleInUse locale(utf8_);
  history_ = std::make_unique<LineHistory>(history_file);
  editor_ = el_init("rook", stdin, stdout, stderr);
  if (editor_ == nullptr)
    throw Error("cannot use this terminal", "`rook --help` lists the commands.");
  el_set(editor_, EL_CLIENTDATA, this);
  el_set(editor_, EL_PROMPT, on_prompt);
  el_set(editor_, EL_GETCFN, on_read);
  // Keys that would send signals are read as keys, so none can end rook in the editing mode.
  el_set(editor_, EL_SETTY, "-d", "-isig", nullptr);
  history_->attach_to(editor_);
  bind_keys();
}

LineEditor::~LineEditor() {
  el_end(editor_);
  if (utf8_ != nullptr) freelocale(utf8_);
}

void LineEditor::bind_keys() {
  el_set(editor_, EL_EDITOR, "emacs");
  el_set(editor_, EL_ADDFN, "complete", "Complete the word", on_tab);
  el_set(editor_, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  el_set(editor_, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_set(editor_, EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);
  el_source(editor_, nullptr);
  // After the user's ~/.editrc, where a change of editor resets every key.
  el_set(editor_, EL_BIND, "^I", "complete", nullptr);
}

std::optional<std::string> LineEditor::read() {
  const LocaleInUse locale(utf8_);
  is_cancelled_ = false;
  // Before the prompt shows, or a quick key would still be taken in the usual mode.
  el_set(editor_, EL_PREP_TERM, 1);
  int size = 0;
  const char* typed = el_gets(editor_, &size);
  el_set(editor_, EL_PREP_TERM, 0);
  if (is_cancelled_ || interrupted()) throw Interrupted{};
  if (typed == nullptr) return std::nullopt;

  std::string line = typed;
  line.erase(line.find_last_not_of("\r\n") + 1);
  history_->add(line);
  return line;
}

LineEditor& LineEditor::owner_of(EditLine* editor) {
  void* owner = nullptr;
  el_get(editor, EL_CLIENTDATA, &owner);
  return *static_cast<LineEditor*>(owner);
}

char* LineEditor::on_prompt(EditLine* editor) {
  return owner_of(editor).prompt_.data();
}

int LineEditor::on_read(EditLine* editor, wchar_t* key) {
  const auto pressed = owner_of(editor).read_key();
  *key = pressed.value_or(L'\0');
  return pressed ? 1 : 0;
}

unsigned char LineEditor::on_tab(EditLine* editor, int /*key*/) {
  // An exception must not pass through libedit, which is C.
  try {
    return owner_of(editor).complete();
  } catch (...) {
    return CC_ERROR;
  }
}

// By polling, since a signal only sets a flag.
std::optional<char> LineEditor::read_byte() {
  const std::size_t width = terminal_width();
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  while (!is_cancelled_ && !interrupted()) {
    if (poll(&input, 1, poll_period_ms) <= 0) continue;
    if (terminal_width() != width) el_resize(editor_);
    char byte = 0;
    if (::read(STDIN_FILENO, &byte, 1) <= 0) break;
    return byte;
  }
  return std::nullopt;
}

std::optional<wchar_t> LineEditor::read_key() {
  std::mbstate_t state{};
  while (const auto byte = read_byte()) {
    wchar_t key = 0;
    const std::size_t size = std::mbrtowc(&key, &*byte, 1, &state);
    const bool is_invalid = size == static_cast<std::size_t>(-1);
    if (is_invalid) state = {};
    if (size > 1) continue;
    if (key == control_c) {
      is_cancelled_ = true;
    } else if (key == control_z) {
      suspend();
    } else {
      return key;
    }
  }
  return std::nullopt;
}

void LineEditor::suspend() {
  el_set(editor_, EL_PREP_TERM, 0);
  ::kill(0, SIGTSTP);
  el_set(editor_, EL_PREP_TERM, 1);
  print("\r");
  el_set(editor_, EL_REFRESH);
}

unsigned char LineEditor::complete() {
  const LineInfo* line = el_line(editor_);
  // The mark makes a last word even where nothing of it is typed yet.
  auto words = split_words(std::string(line->buffer, line->cursor) + '.');
  if (!words) return CC_ERROR;
  const std::string partial = words->back().substr(0, words->back().size() - 1);
  words->pop_back();

  const Words choices = completer_(*words, partial);
  if (choices.empty()) return CC_ERROR;
  std::string addition = escape_word(shared_start(choices).substr(partial.size()));
  if (choices.size() == 1 && !choices.front().ends_with('/')) addition += ' ';
  if (!addition.empty()) return el_insertstr(editor_, addition.c_str()) < 0 ? CC_ERROR : CC_REFRESH;

  Words names;
  for (const std::string& choice : choices)
    names.push_back(choice.substr(partial.rfind('/') + 1));
  print('\n' + in_columns(names, terminal_width()));
  return CC_REDISPLAY;
}

}  // namespace rook::cli
