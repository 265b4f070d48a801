#include "reading/code.h"

#include <algorithm>

#include "reading/words.h"

namespace rook::survey {
namespace {

// Deeper brackets are left unmatched, which keeps reading what is inside each of them linear.
constexpr std::size_t max_nesting = 40;

bool opens(char letter) {
  return letter == '(' || letter == '[' || letter == '{';
}

bool closes(char letter) {
  return letter == ')' || letter == ']' || letter == '}';
}

const Pattern& label() {
  static const Pattern pattern(R"(^["']?(\w+)["']?\s*[=:]\s*([^=>]))");
  return pattern;
}

}  // namespace

Code::Code(const SourceFile& file)
    : name_(file.name),
      language_(language_of(file.name)),
      lexed_(lex(file.text, language_)),
      line_starts_{0} {
  std::vector<std::size_t> open;
  for (std::size_t offset = 0; offset < file.text.size(); ++offset) {
    if (file.text[offset] == '\n') line_starts_.push_back(offset + 1);
    if (opens(shape()[offset])) open.push_back(offset);
    if (closes(shape()[offset]) && !open.empty()) {
      if (open.size() <= max_nesting) closers_[open.back()] = offset;
      open.pop_back();
    }
  }
}

std::string_view Code::text(Span span) const {
  return std::string_view(text()).substr(span.begin, span.end - span.begin);
}

std::string_view Code::shape(Span span) const {
  return std::string_view(shape()).substr(span.begin, span.end - span.begin);
}

int Code::line_at(std::size_t offset) const {
  return static_cast<int>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin());
}

std::size_t Code::line_start(std::size_t offset) const {
  return line_starts_[line_at(offset) - 1];
}

std::size_t Code::after_brackets(std::size_t opening) const {
  const auto closer = closers_.find(opening);
  return std::min((closer == closers_.end() ? opening : closer->second) + 1, text().size());
}

std::size_t Code::find_outside_brackets(std::string_view stops, std::size_t from) const {
  while (from < shape().size()) {
    const char here = shape()[from];
    if (closes(here) || contains(stops, {&here, 1})) break;
    if (opens(here) && !closers_.contains(from)) break;
    from = opens(here) ? after_brackets(from) : from + 1;
  }
  return std::min(from, shape().size());
}

Span Code::trimmed(Span span) const {
  const auto inner = trim(shape(span));
  const std::size_t begin = inner.data() - shape().data();
  return {begin, begin + inner.size()};
}

std::vector<Span> Code::parts(std::size_t opening) const {
  std::vector<Span> found;
  const auto end = after_brackets(opening);
  for (auto begin = opening + 1; begin < end;) {
    const auto stop = find_outside_brackets(",", begin);
    if (const auto part = trimmed({begin, stop}); part.end > part.begin) found.push_back(part);
    begin = stop + 1;
  }
  return found;
}

Span Code::item_from(std::size_t offset) const {
  return trimmed({offset, find_outside_brackets(",;\n", offset)});
}

Span Code::block_from(std::size_t offset) const {
  if (language_ == Language::python) return indented_block_from(offset);
  auto end = find_outside_brackets(";\n", offset);
  // A brace on a line of its own, or an arrow function's body on the next line.
  const auto next = shape().find_first_not_of(" \t\n", end);
  const bool goes_on = next != std::string::npos &&
                       (shape()[next] == '{' || trim(shape({offset, end})).ends_with("=>"));
  if (goes_on) end = find_outside_brackets(";\n", next);
  return trimmed({offset, end});
}

Span Code::indented_block_from(std::size_t offset) const {
  const auto first = std::min(shape().find_first_not_of(" \t", line_start(offset)), offset);
  const auto indent = first - line_start(offset);
  auto end = find_outside_brackets("\n", first);
  bool decorating = shape()[first] == '@';
  for (auto next = shape().find_first_not_of(" \t\n", end); next != std::string::npos;
       next = shape().find_first_not_of(" \t\n", end)) {
    if (!decorating && next - line_start(next) <= indent) break;
    decorating = decorating && shape()[next] == '@';
    end = find_outside_brackets("\n", next);
    if (end == next) break;
  }
  return trimmed({first, end});
}

std::vector<Call> Code::calls(const Pattern& head) const {
  return calls(head, whole());
}

std::vector<Call> Code::calls(const Pattern& head, Span within) const {
  std::vector<Call> found;
  for (auto& match : head.find_all(shape(within))) {
    match.begin += within.begin;
    match.end += within.begin;
    const Span span{match.begin, after_brackets(match.end - 1)};
    auto arguments = parts(match.end - 1);
    found.push_back({std::move(match), span, std::move(arguments)});
  }
  return found;
}

std::optional<Span> Code::named(const std::vector<Span>& parts, std::string_view name) const {
  for (const auto& part : parts) {
    const auto match = label().find(text(part));
    if (match && (*match)[1] == name) return Span{part.begin + match->end - 1, part.end};
  }
  return std::nullopt;
}

std::optional<Span> Code::argument(const Call& call, std::size_t index,
                                   std::string_view name) const {
  if (index < call.arguments.size() && !label().occurs_in(text(call.arguments[index]))) {
    return call.arguments[index];
  }
  return named(call.arguments, name);
}

}  // namespace rook::survey
