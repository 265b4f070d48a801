#include "reading/lexer.h"

#include "reading/words.h"

namespace rook::survey {
namespace {

class Lexer {
 public:
  Lexer(std::string_view source, Language language)
      : source_(source),
        language_(language),
        lexed_{std::string(source), std::string(source), {}} {}

  Lexed run() && {
    while (at_ < source_.size()) {
      if (!skip_comment() && !skip_literal()) step();
    }
    return std::move(lexed_);
  }

 private:
  bool sees(std::string_view text) const { return source_.substr(at_).starts_with(text); }

  void step() {
    const char here = source_[at_++];
    if (!contains(" \t\n", {&here, 1})) previous_ = here;
    if (here != ' ' && here != '\t') starts_line_ = here == '\n';
  }

  std::size_t end_of(std::string_view closer, std::size_t from) const {
    const auto found = source_.find(closer, from);
    return found == std::string_view::npos ? source_.size() : found + closer.size();
  }

  void blank_until(std::size_t end) {
    for (; at_ < end; ++at_) {
      if (source_[at_] != '\n') lexed_.text[at_] = lexed_.shape[at_] = ' ';
    }
  }

  bool skip_comment() {
    const bool python = language_ == Language::python;
    if (sees(python ? "#" : "//")) {
      blank_until(std::min(source_.find('\n', at_), source_.size()));
    } else if (!python && sees("/*")) {
      blank_until(end_of("*/", at_ + 2));
    } else if (python && sees_triple_quote() && starts_line_ &&
               !contains("(,=[", {&previous_, 1})) {
      blank_until(end_of(source_.substr(at_, 3), at_ + 3));
    } else {
      return false;
    }
    return true;
  }

  bool sees_triple_quote() const { return sees(R"(""")") || sees("'''"); }

  // A slash divides unless it stands where a value is due.
  bool sees_regex() const {
    return language_ == Language::javascript && sees("/") &&
           contains("(,=:[!&|?{;", {&previous_, 1});
  }

  bool skip_literal() {
    if (!sees("\"") && !sees("'") && !sees("`") && !sees_regex()) return false;
    const auto end =
        sees_triple_quote() ? end_of(source_.substr(at_, 3), at_ + 3) : closing_quote();
    lexed_.literals.push_back({at_, end});
    for (auto inside = at_ + 1; inside + 1 < end; ++inside) {
      lexed_.shape[inside] = '~';
    }
    previous_ = '"';
    starts_line_ = false;
    at_ = end;
    return true;
  }

  // One that is never closed ends with its line, so that a stray quote spoils no more than that.
  std::size_t closing_quote() const {
    const char quote = source_[at_];
    const bool has_escapes = quote != '`' || language_ != Language::go;
    bool in_class = false;
    for (auto next = at_ + 1; next < source_.size(); ++next) {
      const char here = source_[next];
      if (here == quote && !in_class) return next + 1;
      if (here == '\n' && quote != '`') return next;
      if (here == '\\' && has_escapes) ++next;
      if (quote == '/' && (here == '[' || here == ']')) in_class = here == '[';
    }
    return source_.size();
  }

  std::string_view source_;
  Language language_;
  Lexed lexed_;
  std::size_t at_ = 0;
  char previous_ = ';';
  bool starts_line_ = true;
};

}  // namespace

Lexed lex(std::string_view source, Language language) {
  return Lexer(source, language).run();
}

}  // namespace rook::survey
