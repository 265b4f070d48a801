#include "prompt_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "rook/agent/agent.h"
#include "rook/support/text.h"
#include "rook/support/utf8.h"

namespace rook::agent {
namespace {

constexpr std::string_view frame_prompt =
#include "embedded/frame.md.inc"
    ;
constexpr std::string_view files_prompt =
#include "embedded/files.md.inc"
    ;
constexpr std::string_view names_prompt =
#include "embedded/names.md.inc"
    ;
constexpr std::string_view repair_prompt =
#include "embedded/repair.md.inc"
    ;

constexpr std::size_t max_line_characters = 400;
constexpr std::size_t least_useful_bytes = 300;

std::size_t left_of(std::size_t room, std::size_t used) {
  return room - std::min(room, used);
}

// Instructions tend to stand at the ends of a text, and bulk between them.
std::string without_middle(const std::string& text, std::size_t room) {
  if (text.size() <= room) return text;
  constexpr std::string_view gap = "\n[... left out for size ...]\n";
  const std::size_t kept = left_of(room, gap.size());
  std::size_t head_end = kept * 2 / 3;
  std::size_t tail_start = text.size() - kept / 3;
  while (head_end > 0 && is_inside_character(text, head_end))
    --head_end;
  while (is_inside_character(text, tail_start))
    ++tail_start;
  return fmt::format("{}{}{}", text.substr(0, head_end), gap, text.substr(tail_start));
}

std::string write_feedback(const PromptParts& parts, std::size_t room) {
  std::string feedback;
  for (const std::string& name : parts.refused) {
    feedback += fmt::format("\nThe file {} is not available.\n", name);
  }
  if (!parts.problems.empty()) {
    std::string problems;
    for (const std::string& problem : parts.problems)
      problems += "- " + problem + "\n";
    problems = without_middle(problems, room / 2);
    const std::size_t used = feedback.size() + repair_prompt.size() + problems.size();
    feedback += fill_prompt(repair_prompt,
                            {{"problems", problems},
                             {"answer", without_middle(parts.last_answer, left_of(room, used))}});
  }
  return without_middle(feedback, room);
}

// Since a number starts every line, nothing in a file can pass for its end or for rook's words.
std::string write_excerpt(const Excerpt& excerpt, const std::string& text, std::size_t room) {
  constexpr std::size_t closing_bytes = 60;
  std::string written = fmt::format("\n<file path=\"{}\">\n", excerpt.name);
  std::istringstream lines(text);
  std::size_t number = 0;
  for (std::string line; std::getline(lines, line);) {
    if (++number < excerpt.first_line) continue;
    std::erase(line, '\r');
    line = fmt::format("{}| {}\n", number, shorten(line, max_line_characters));
    if (written.size() + line.size() + closing_bytes > room) {
      written += fmt::format("[goes on from line {}]\n", number);
      break;
    }
    written += line;
  }
  return written + "</file>\n";
}

std::string write_files(const PromptParts& parts, const RepoFiles& files, std::size_t room,
                        std::set<std::string>& shown) {
  std::string written;
  for (const Excerpt& excerpt : parts.excerpts) {
    const std::size_t left = left_of(room, files_prompt.size() + written.size());
    if (left < least_useful_bytes + excerpt.name.size()) break;
    const std::optional<std::string> text = files.read(excerpt.name);
    if (!text) continue;
    // One huge file must not crowd out all the rest.
    const bool is_last = &excerpt == &parts.excerpts.back();
    written += write_excerpt(excerpt, *text, is_last ? left : std::min(left, room * 2 / 3));
    shown.insert(excerpt.name);
  }
  return written.empty() ? written : fill_prompt(files_prompt, {{"excerpts", written}});
}

std::string write_names(const RepoFiles& files, const std::set<std::string>& shown,
                        std::size_t room) {
  constexpr std::size_t closing_bytes = 30;
  if (room < names_prompt.size() + closing_bytes) return {};
  std::vector<std::string> names;
  std::ranges::set_difference(files.names(), shown, std::back_inserter(names));
  std::ranges::stable_sort(names, {}, [](const std::string& name) {
    return std::pair(name.starts_with('.'), std::ranges::count(name, '/'));
  });

  std::string written;
  for (std::size_t index = 0; index < names.size(); ++index) {
    const std::string line = "- " + names[index] + "\n";
    if (names_prompt.size() + written.size() + line.size() + closing_bytes > room) {
      written += fmt::format("[and {} more]\n", names.size() - index);
      break;
    }
    written += line;
  }
  return fill_prompt(names_prompt, {{"names", written}});
}

}  // namespace

std::string write_prompt(const PromptParts& parts, const RepoFiles& files, std::size_t budget) {
  constexpr std::size_t least_room = 1000;
  const std::size_t fixed = frame_prompt.size() + parts.role.size() + parts.schema.size();
  std::size_t room = std::max(left_of(budget, fixed), least_room);

  const std::string feedback = write_feedback(parts, room / 4);
  room = left_of(room, feedback.size());
  const std::string task = without_middle(parts.task, parts.excerpts.empty() ? room : room * 4 / 5);
  room = left_of(room, task.size());

  const std::size_t for_names = parts.offers_files ? std::min(room / 4, budget / 12) : 0;
  std::set<std::string> shown;
  const std::string excerpts = write_files(parts, files, room - for_names, shown);
  const std::string names = write_names(files, shown, for_names);
  return fill_prompt(frame_prompt, {{"role", parts.role},
                                    {"task", task},
                                    {"files", excerpts},
                                    {"names", names},
                                    {"feedback", feedback},
                                    {"schema", parts.schema}});
}

}  // namespace rook::agent
