#include "reader.h"

namespace rook::regression {
namespace {

using Kind = Token::Kind;

constexpr std::string_view javascript_keywords =
    "async await case delete else in instanceof new of return throw typeof void yield";

class JavaScriptReader : public Reader {
 public:
  explicit JavaScriptReader(std::string_view code) : Reader(code, javascript_keywords) {}

  void read() {
    while (!rest().empty()) {
      if (!skip_gap()) read_token();
    }
  }

 private:
  bool skip_gap() {
    if (take("\n")) {
      // Here a line's end is a semicolon.
      if (!tokens.empty() && tokens.back().is("return")) add_end_of_return();
    } else if (take("//")) {
      take_until("\n");
    } else if (take("/*")) {
      take_until("*/");
      take("*/");
    } else {
      return take(" ") || take("\t");
    }
    return true;
  }

  void add_end_of_return() { tokens.push_back({Kind::layout, "end"}); }

  void read_token() {
    const bool follows_operand = !tokens.empty() && tokens.back().ends_operand();
    if (at_word()) {
      add_word(take_word());
    } else if (rest().starts_with('"') || rest().starts_with('\'')) {
      tokens.push_back({Kind::text, "s" + take_quoted(take_count(1))});
    } else if (take("`")) {
      read_template();
    } else if (!follows_operand && take("/")) {
      read_pattern();
    } else if (!tokens.empty() && tokens.back().is("return") && take(";")) {
      add_end_of_return();
    } else {
      read_punctuation();
    }
  }

  void read_punctuation() {
    if (take(":")) {
      unquote_key();
      tokens.push_back({Kind::symbol, ":"});
      return;
    }
    add_punctuation();
    const Token last = tokens.back();
    if (last.kind == Kind::open) opened_.push_back(last.text);
    if (last.kind != Kind::close || opened_.empty()) return;
    const bool ends_field = opened_.back() == "${";
    opened_.pop_back();
    if (ends_field) read_template();
  }

  // `{"a": 1}` and `{a: 1}` are the same.
  void unquote_key() {
    if (tokens.size() < 2) return;
    const Token& before = tokens[tokens.size() - 2];
    if (!before.is(",") && (before.kind != Kind::open || before.text != "{")) return;
    Token& key = tokens.back();
    if (key.kind == Kind::text) key.text.erase(0, 1);
    if (key.kind != Kind::close) key.kind = Kind::word;
  }

  // To its end, or to its next field.
  void read_template() {
    Token part{Kind::text, "t"};
    while (!rest().empty() && !rest().starts_with('`') && !rest().starts_with("${")) {
      part.text += take_count(rest().starts_with('\\') ? 2 : 1);
    }
    tokens.push_back(std::move(part));
    if (take("`") || !take("${")) return;
    tokens.push_back({Kind::open, "${"});
    opened_.emplace_back("${");
  }

  void read_pattern() {
    Token pattern{Kind::text, "/"};
    bool is_in_class = false;
    while (!rest().empty() && (is_in_class || !take("/"))) {
      if (rest().starts_with('[')) is_in_class = true;
      if (rest().starts_with(']')) is_in_class = false;
      pattern.text += take_count(rest().starts_with('\\') ? 2 : 1);
    }
    tokens.push_back(std::move(pattern));
  }

  std::vector<std::string> opened_;
};

}  // namespace

Tokens read_javascript(std::string_view code) {
  JavaScriptReader reader(code);
  reader.read();
  return std::move(reader.tokens);
}

}  // namespace rook::regression
