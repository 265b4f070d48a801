#include <cctype>

#include "reader.h"
#include "rook/support/text.h"
#include "words.h"

namespace rook::regression {
namespace {

using Kind = Token::Kind;

constexpr std::string_view python_keywords =
    "and as assert await del elif else except for from if import in is lambda not or raise return "
    "while with yield";

bool is_space(unsigned char letter) {
  return std::isspace(letter) != 0;
}

// As it would stand in an f-string, since formatters join the two kinds.
std::string spell_plain(std::string_view body) {
  std::string spelled;
  for (const char letter : body) {
    spelled.append(letter == '{' || letter == '}' ? 2 : 1, letter);
  }
  return spelled;
}

// Formatters change the spaces and the quotes in its fields.
std::string spell_formatted(std::string_view body) {
  std::string spelled;
  int depth = 0;
  for (std::size_t at = 0; at < body.size(); ++at) {
    const char letter = body[at];
    if (depth == 0 && body.substr(at, 2) == "{{") {
      spelled += body.substr(at++, 2);
      continue;
    }
    if (letter == '{') ++depth;
    if (letter == '}' && depth > 0) --depth;
    if (depth > 0 && is_space(static_cast<unsigned char>(letter))) continue;
    spelled += depth > 0 && letter == '\'' ? '"' : letter;
  }
  return spelled;
}

class PythonReader : public Reader {
 public:
  explicit PythonReader(std::string_view code) : Reader(code, python_keywords) {}

  void read() {
    while (!rest().empty()) {
      read_next();
    }
    end_statement();
  }

 private:
  bool starts_statement() const { return tokens.empty() || tokens.back().kind == Kind::layout; }
  bool at_quote() const { return rest().starts_with('"') || rest().starts_with('\''); }

  void read_next() {
    if (take("\n")) {
      if (depth_ == 0) end_statement();
      column_ = 0;
    } else if (take("#")) {
      take_until("\n");
    } else if (take("\\\n") || take(" ") || take("\t")) {
      ++column_;
    } else {
      if (starts_statement()) follow_indentation();
      read_token();
    }
  }

  void end_statement() {
    if (!starts_statement()) tokens.push_back({Kind::layout, "end"});
  }

  void follow_indentation() {
    while (column_ < indents_.back()) {
      indents_.pop_back();
      tokens.push_back({Kind::layout, "dedent"});
    }
    if (column_ == indents_.back()) return;
    indents_.push_back(column_);
    tokens.push_back({Kind::layout, "indent"});
  }

  void read_token() {
    const std::string_view word = take_word();
    const std::string prefix = lower_ascii(std::string(word));
    if (at_quote() && (word.empty() || is_listed(prefix, "r b f u rb br rf fr"))) {
      read_text(prefix);
    } else if (!word.empty()) {
      add_word(word);
    } else {
      add_punctuation();
      if (tokens.back().kind == Kind::open) ++depth_;
      if (tokens.back().kind == Kind::close && depth_ > 0) --depth_;
    }
  }

  void read_text(const std::string& prefix) {
    const auto has = [&](char letter) { return prefix.find(letter) != std::string::npos; };
    const std::string triple(3, rest().front());
    const std::string body = take_quoted(take(triple) ? triple : take_count(1));
    std::string spelled = has('f') ? spell_formatted(body) : spell_plain(body);
    // A docstring is indented and trimmed anew.
    if (starts_statement()) std::erase_if(spelled, is_space);
    if (has('r')) spelled.insert(0, "\\r:");
    if (!tokens.empty() && tokens.back().kind == Kind::text) {
      tokens.back().text += spelled;
    } else {
      tokens.push_back({Kind::text, (has('b') ? "b" : "s") + spelled});
    }
  }

  int depth_ = 0;
  std::size_t column_ = 0;
  std::vector<std::size_t> indents_{0};
};

}  // namespace

Tokens read_python(std::string_view code) {
  PythonReader reader(code);
  reader.read();
  return std::move(reader.tokens);
}

}  // namespace rook::regression
