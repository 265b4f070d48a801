#include "yaml/syntax_error.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "rook/support/text.h"
#include "yaml/locate.h"

namespace rook::model::yaml {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view quote_hint = "put the whole value in quotes";

constexpr std::string_view no_break_space = "\u00a0";
constexpr auto curly_quotes = std::to_array<std::string_view>({"“", "”", "„", "‘", "’"});

// Text such as `“Paid” is final` only begins with a quotation, and is left alone.
bool is_in_curly_quotes(std::string_view text) {
  const auto opens = [&](std::string_view quote) { return text.starts_with(quote); };
  if (std::ranges::none_of(curly_quotes, opens)) return false;
  const auto closes = [&](std::string_view quote) { return text.ends_with(quote); };
  const auto recurs = [&](std::string_view quote) { return text.find(quote, 1) != npos; };
  return std::ranges::any_of(curly_quotes, closes) || std::ranges::none_of(curly_quotes, recurs);
}

// Follows just enough of YAML to tell keys, values, quotes and brackets apart, and stops at the
// first usual mistake. It is run only on text that the real parser has refused.
class MistakeFinder {
 public:
  explicit MistakeFinder(std::string_view source) : source_(source) {}

  // Looks as far as the end of the line that holds `limit`.
  std::optional<SyntaxError> find(std::size_t limit) {
    const auto end = line_end(limit);
    while (at_ < end && !found_) {
      if (at_ == 0 || source_[at_ - 1] == '\n') start_line();
      if (at_ < end && !found_) scan_token();
    }
    return found_;
  }

  std::optional<std::size_t> open_bracket() const {
    return brackets_.empty() ? std::nullopt : std::optional(brackets_.back());
  }

 private:
  char char_at(std::size_t offset) const {
    return offset < source_.size() ? source_[offset] : '\n';
  }
  bool is_among(std::size_t offset, std::string_view set) const {
    return set.find(char_at(offset)) != npos;
  }
  bool is_indicator(std::size_t offset, char indicator) const {
    return char_at(offset) == indicator && is_among(offset + 1, " \t\n");
  }
  std::size_t first_of(std::string_view set, std::size_t from) const {
    return std::min(source_.find_first_of(set, from), source_.size());
  }
  std::size_t line_end(std::size_t offset) const { return first_of("\n", offset); }
  std::size_t past(std::string_view set, std::size_t from) const {
    return std::min(source_.find_first_not_of(set, from), source_.size());
  }
  bool in_flow() const { return !brackets_.empty(); }
  bool value_ends_at(std::size_t offset) const {
    return is_among(past(" \t", offset), in_flow() ? "\n#:,]}" : "\n#:");
  }
  void fail(std::size_t offset, std::string message, std::string_view hint) {
    found_ = SyntaxError{offset, std::move(message), std::string(hint)};
  }

  void start_line() {
    const auto spaces_end = past(" ", at_);
    if (!in_flow()) {
      line_start_ = at_;
      after_key_ = false;
      if (char_at(spaces_end) == '\t' && !is_among(past(" \t", at_), "\n#")) {
        fail(spaces_end, "a tab cannot indent YAML", "indent with spaces");
      } else if (source_.substr(at_).starts_with("```")) {
        fail(at_, "this is the fence of a Markdown code block", "remove it");
      } else if (source_.substr(at_).starts_with("<<<<<<<")) {
        fail(at_, "a merge left a conflict here", "keep one side, and remove the marks");
      }
    }
    at_ = spaces_end;
  }

  void scan_token() {
    const char first = source_[at_];
    if (is_among(at_, " \t\n") || is_indicator(at_, '-') || (in_flow() && first == ',')) {
      ++at_;
    } else if (first == '#') {
      at_ = line_end(at_);
    } else if (first == '&' || first == '*' || source_.substr(at_).starts_with("!!")) {
      at_ = first_of(" \t\n,]}", at_);
    } else if (first == '!') {
      found_ = unknown_tag(at_);
    } else if (first == '"' || first == '\'') {
      scan_quoted();
    } else if (is_among(at_, "[{]}")) {
      scan_bracket();
    } else if (is_indicator(at_, ':')) {
      scan_colon();
    } else if (!in_flow() && (first == '|' || first == '>')) {
      skip_block();
    } else {
      scan_plain();
    }
  }

  void scan_quoted() {
    const auto closing = find_closing_quote(source_, at_);
    if (closing && value_ends_at(*closing + 1)) {
      at_ = *closing + 1;
    } else if (closing && *closing < line_end(at_)) {
      fail(*closing, "the value goes on after this closing quote",
           "put the whole value in one kind of quotes, and use the other kind inside it");
    } else {
      found_ = unclosed_quote(at_);
    }
  }

  void scan_bracket() {
    if (source_.substr(at_).starts_with("{{")) {
      found_ = unquoted_template(at_);
    } else if (is_among(at_, "[{")) {
      brackets_.push_back(at_++);
    } else if (!in_flow()) {
      fail(at_, fmt::format("this '{}' closes nothing", source_[at_]), "remove it");
    } else {
      const auto opening = brackets_.back();
      brackets_.pop_back();
      if ((source_[opening] == '[') != (source_[at_] == ']')) {
        fail(opening, fmt::format("this '{}' is closed by '{}'", source_[opening], source_[at_]),
             "make the brackets match");
      } else if (!value_ends_at(++at_) && !is_among(at_, "]}")) {
        fail(opening, "YAML reads this as a list or map, but the value goes on after it",
             quote_hint);
      }
    }
  }

  void scan_colon() {
    if (!in_flow() && after_key_) {
      fail(at_, "YAML reads ': ' in an unquoted value as the start of a map", quote_hint);
    }
    after_key_ = true;
    ++at_;
  }

  void skip_block() {
    const auto indent = past(" -", line_start_) - line_start_;
    at_ = line_end(at_);
    while (at_ < source_.size()) {
      const auto text = past(" ", at_ + 1);
      if (char_at(text) != '\n' && text - (at_ + 1) <= indent) break;
      at_ = line_end(at_ + 1);
    }
  }

  void scan_plain() {
    const auto start = at_++;
    while (char_at(at_) != '\n' && !is_indicator(at_, ':') &&
           !source_.substr(at_).starts_with(" #") && !(in_flow() && is_among(at_, ",?[]{}"))) {
      ++at_;
    }
    const bool cut_short = in_flow() ? is_among(at_, "?[{") : after_key_ && char_at(at_) == ':';
    if (auto pasted = find_pasted_mark(source_.substr(start, at_ - start), start)) {
      found_ = std::move(pasted);
    } else if (cut_short && source_.substr(at_).starts_with("{{")) {
      found_ = unquoted_template(at_);
    } else if (cut_short && in_flow()) {
      fail(at_, fmt::format("'{}' ends an unquoted value inside {{ }} or [ ]", source_[at_]),
           quote_hint);
    } else if (is_among(start, "@`")) {
      fail(start, fmt::format("an unquoted value cannot start with '{}'", source_[start]),
           quote_hint);
    }
  }

  std::string_view source_;
  std::size_t at_ = 0;
  std::size_t line_start_ = 0;
  bool after_key_ = false;  // On this line, outside brackets.
  std::vector<std::size_t> brackets_;
  std::optional<SyntaxError> found_;
};

bool is_about_indentation(std::string_view parser_message) {
  return parser_message == "end of map not found" ||
         parser_message == "end of sequence not found" || parser_message == "illegal map value" ||
         parser_message == "illegal block entry";
}

}  // namespace

SyntaxError unclosed_quote(std::size_t offset) {
  return {offset, "this quote is never closed", "add the closing quote"};
}

SyntaxError unquoted_template(std::size_t offset) {
  return {offset, "YAML reads an unquoted '{{' as a map",
          R"(put the whole value in quotes: "{{ ... }}")"};
}

SyntaxError unknown_tag(std::size_t offset) {
  return {offset, "YAML reads a leading '!' as a tag", R"(put the whole value in quotes: "!...")"};
}

SyntaxError too_deep(std::size_t offset, std::size_t max_levels) {
  return {offset, "this is nested too deeply", fmt::format("the limit is {} levels", max_levels)};
}

SyntaxError too_large(std::size_t offset, std::size_t max_values) {
  return {offset, "the file is too large, counting each alias as a copy",
          fmt::format("the limit is {} values", with_thousands(max_values))};
}

std::optional<SyntaxError> find_pasted_mark(std::string_view plain, std::size_t offset) {
  if (is_in_curly_quotes(plain)) {
    return SyntaxError{offset, "YAML does not read curly quotes as quotes",
                       "replace them with straight ones, or put straight ones around them"};
  }
  for (auto at = plain.find(no_break_space); at != npos; at = plain.find(no_break_space, at + 1)) {
    // Between words it is only text.
    const auto before = plain.substr(0, at);
    const bool is_last = at + no_break_space.size() == plain.size();
    if (at == 0 || before == "-" || before.ends_with(':') || is_last) {
      return SyntaxError{offset + at, "YAML does not read a no-break space as a space",
                         "replace it with an ordinary one"};
    }
  }
  return std::nullopt;
}

SyntaxError explain_syntax_error(std::string_view source, std::size_t offset,
                                 const std::string& parser_message) {
  offset = std::min(offset, source.size());
  if (parser_message.starts_with("the referenced anchor is not defined")) {
    return {offset, "this alias names no anchor",
            "define it with '&' above this line, or put the value in quotes"};
  }
  if (parser_message.starts_with("unknown escape character")) {
    return {source.rfind('\\', offset - 1), "unknown escape in double quotes",
            "double the backslash, or use single quotes"};
  }
  if (parser_message.starts_with("invalid unicode")) {
    return {source.rfind('\\', offset - 1), "this escape is no character",
            "write the character itself"};
  }

  MistakeFinder finder(source);
  if (auto found = finder.find(offset)) return *found;
  if (const auto bracket = finder.open_bracket()) {
    return {*bracket, fmt::format("this '{}' is not closed properly", source[*bracket]),
            "look for a missing comma or closing bracket"};
  }
  if (is_about_indentation(parser_message)) {
    const auto line_start = source.substr(0, offset).rfind('\n') + 1;  // Wraps to 0 on line 1.
    return {std::min(source.find_first_not_of(' ', line_start), offset),
            "this line does not fit under the one above it",
            "check the indentation of both, and that each key ends in ': '"};
  }
  return {offset, "this is not valid YAML: " + parser_message,
          "look for a stray character, or a first line that is indented too far"};
}

}  // namespace rook::model::yaml
