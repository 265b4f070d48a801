#include "infer/code/tokens.h"

#include <algorithm>
#include <cctype>

namespace rook::lawmaker::infer {
namespace {

bool is_name_character(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_' ||
         character == '$';
}

std::size_t length_of_text(std::string_view code) {
  std::size_t at = 1;
  while (at < code.size() && code[at] != code[0]) {
    at += code[at] == '\\' ? 2U : 1U;
  }
  return std::min(at, code.size());
}

std::size_t length_of_symbol(std::string_view code) {
  for (const std::string_view symbol : {"===", "!==", "==", "!=", "<=", ">=", "&&", "||", "=>",
                                        "->", "?.", "??", "+=", "-=", "++", "--", ":=", "::"}) {
    if (code.starts_with(symbol)) return symbol.size();
  }
  return 1;
}

std::string plain_symbol(std::string_view symbol) {
  if (symbol == "?." || symbol == "->" || symbol == "::") return ".";
  if (symbol == ":=") return "=";
  return std::string(symbol.substr(0, 2));
}

// Takes one token from the front of the code.
Token take_token(std::string_view& code) {
  Token token;
  std::size_t length = 0;
  if (code[0] == '"' || code[0] == '\'' || code[0] == '`') {
    length = length_of_text(code);
    token = {Token::Kind::text, std::string(code.substr(1, length - 1))};
    ++length;
  } else if (is_name_character(code[0])) {
    const bool number = std::isdigit(static_cast<unsigned char>(code[0])) != 0;
    while (length < code.size() &&
           (is_name_character(code[length]) || (number && code[length] == '.'))) {
      ++length;
    }
    token = {number ? Token::Kind::number : Token::Kind::name, std::string(code.substr(0, length))};
    if (number) std::erase(token.text, '_');
  } else {
    length = length_of_symbol(code);
    token.text = plain_symbol(code.substr(0, length));
  }
  code.remove_prefix(std::min(length, code.size()));
  return token;
}

// Rewrites a look-up by a literal key, which the last token has just closed.
void simplify_look_up(std::vector<Token>& tokens) {
  const std::size_t size = tokens.size();
  if (size < 4 || tokens[size - 2].kind != Token::Kind::text) return;
  const Token& before = tokens[size - 4];
  const bool indexed = tokens.back().is("]") && tokens[size - 3].is("[") &&
                       (before.is_name() || before.closes()) &&
                       !before.is_any({"in", "return", "else", "and", "or", "not", "if"});
  const bool fetched = tokens.back().is(")") && tokens[size - 3].is("(") && before.is("get") &&
                       size > 4 && tokens[size - 5].is(".");
  const std::string key = tokens[size - 2].text;
  if ((!indexed && !fetched) || !std::ranges::all_of(key, is_name_character)) return;
  tokens.resize(size - (indexed ? 3 : 5));
  tokens.push_back({Token::Kind::symbol, "."});
  tokens.push_back({Token::Kind::name, key});
}

bool only_measures(Tokens tokens, std::size_t member) {
  const bool called = member + 1 < tokens.size() && tokens[member + 1].is("(");
  const bool getter =
      tokens[member].text.starts_with("get") || tokens[member].text.starts_with("is");
  return (called && !getter) || tokens[member].is_any({"length", "size", "value"});
}

std::string receiver_at(Tokens tokens, std::size_t member) {
  if (member < 2 || !tokens[member - 1].is(".")) return "";
  std::size_t at = member - 2;
  // In `holds[id].owner` and `getHold(id).owner`, the name stands before the brackets.
  for (int depth = 0; at > 0 && (depth > 0 || tokens[at].closes()); --at) {
    if (tokens[at].closes()) ++depth;
    if (tokens[at].opens()) --depth;
  }
  return tokens[at].is_name() ? key_of(tokens[at].text) : "it";
}

}  // namespace

bool Token::is_any(Spellings spellings) const {
  if (kind == Kind::text) return false;
  return std::find(spellings.begin(), spellings.end(), text) != spellings.end();
}

void tokenise(std::string_view code, std::vector<Token>& tokens) {
  while (!code.empty()) {
    if (std::isspace(static_cast<unsigned char>(code[0])) != 0) {
      code.remove_prefix(1);
      continue;
    }
    tokens.push_back(take_token(code));
    simplify_look_up(tokens);
  }
}

std::optional<std::size_t> find_outside(Tokens tokens, Spellings spellings) {
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (depth == 0 && tokens[at].is_any(spellings)) return at;
    if (tokens[at].opens()) ++depth;
    if (tokens[at].closes() && depth > 0) --depth;
  }
  return std::nullopt;
}

std::vector<Tokens> split_outside(Tokens tokens, Spellings separators) {
  std::vector<Tokens> parts;
  while (const auto at = find_outside(tokens, separators)) {
    parts.push_back(tokens.first(*at));
    tokens = tokens.subspan(*at + 1);
  }
  parts.push_back(tokens);
  return parts;
}

Tokens bracketed(Tokens tokens, std::size_t open) {
  const Tokens rest = tokens.subspan(open + 1);
  return rest.first(find_outside(rest, {")", "]", "}"}).value_or(rest.size()));
}

Tokens unwrapped(Tokens tokens) {
  if (!tokens.empty() && tokens.back().is(";")) tokens = tokens.first(tokens.size() - 1);
  while (tokens.size() > 1 && tokens[0].is("(") &&
         bracketed(tokens, 0).size() == tokens.size() - 2) {
    tokens = bracketed(tokens, 0);
  }
  return tokens;
}

bool has_any(Tokens tokens, Spellings spellings) {
  return std::ranges::any_of(tokens, [&](const Token& token) { return token.is_any(spellings); });
}

bool is_zero(Tokens tokens) {
  if (tokens.empty()) return false;
  const bool literal = tokens.size() == 1 && Number::parse(tokens[0].text) == Number(0);
  return literal || tokens.back().is_any({"ZERO", "Zero"});
}

Phrase phrase_of(Tokens tokens) {
  std::string text;
  for (const Token& token : tokens) {
    text += token.text + " ";
  }
  return Phrase(text);
}

std::optional<Choice> as_choice(Tokens tokens) {
  const auto mark = find_outside(tokens, {"?", "if"});
  if (!mark) return std::nullopt;
  const Tokens rest = tokens.subspan(*mark + 1);
  const auto other = find_outside(rest, {":", "else"});
  if (!other) return std::nullopt;
  Choice choice{tokens.first(*mark), rest.first(*other), rest.subspan(*other + 1)};
  if (tokens[*mark].is("if")) std::swap(choice.condition, choice.first);
  return choice;
}

std::vector<Access> accesses_in(Tokens tokens) {
  std::vector<Access> accesses;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens[at].is_name()) continue;
    const bool has_member = at + 2 < tokens.size() && tokens[at + 1].is(".");
    if (has_member && !only_measures(tokens, at + 2)) continue;
    accesses.push_back({receiver_at(tokens, at), key_of(tokens[at].text)});
  }
  return accesses;
}

}  // namespace rook::lawmaker::infer
