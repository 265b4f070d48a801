#include "session/history.h"

#include <system_error>

namespace rook::cli {
namespace {

namespace fs = std::filesystem;

constexpr int max_lines = 1000;

bool may_hold_password(const std::string& line) {
  const std::size_t scheme = line.find("://");
  return scheme != std::string::npos && line.find('@', scheme) != std::string::npos;
}

}  // namespace

LineHistory::LineHistory(fs::path file) : file_(std::move(file)), lines_(make_list()) {
  load_into(lines_);
}

LineHistory::List LineHistory::make_list() {
  List list(history_init(), history_end);
  HistEvent event;
  history(list.get(), &event, H_SETSIZE, max_lines);
  history(list.get(), &event, H_SETUNIQUE, 1);
  return list;
}

bool LineHistory::load_into(const List& list) const {
  std::error_code error;
  const bool holds_nothing = !fs::exists(file_, error) || fs::is_empty(file_, error);
  HistEvent event;
  return holds_nothing || history(list.get(), &event, H_LOAD, file_.c_str()) >= 0;
}

void LineHistory::attach_to(EditLine* editor) const {
  el_set(editor, EL_HIST, history, lines_.get());
}

void LineHistory::add(const std::string& line) {
  if (line.find_first_not_of(" \t") == std::string::npos) return;
  HistEvent event;
  history(lines_.get(), &event, H_ENTER, line.c_str());
  if (line.starts_with(' ') || may_hold_password(line)) return;

  // Read anew, since another session may have added to it.
  const List stored = make_list();
  if (!load_into(stored)) return;
  history(stored.get(), &event, H_ENTER, line.c_str());
  std::error_code ignored;
  fs::create_directories(file_.parent_path(), ignored);
  history(stored.get(), &event, H_SAVE, file_.c_str());
}

}  // namespace rook::cli
