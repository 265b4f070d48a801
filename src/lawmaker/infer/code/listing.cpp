#include "infer/code/listing.h"

#include <fmt/format.h>

#include <algorithm>

#include "rook/support/splitting.h"
#include "rook/support/text.h"
#include "rook/survey/prose.h"

namespace rook::lawmaker::infer {
namespace {

constexpr std::size_t longest_quote = 160;
constexpr std::size_t longest_line = 1000;  // Anything longer was generated.
constexpr int longest_statement = 12;
constexpr auto none = std::string_view::npos;

bool goes_on(const std::vector<Token>& tokens) {
  if (tokens.back().is_any({"&&", "||", "\\", "=", "+"})) return true;
  std::vector<const Token*> open;
  for (const Token& token : tokens) {
    if (token.opens()) open.push_back(&token);
    if (token.closes() && !open.empty()) open.pop_back();
  }
  return !open.empty() && !open.back()->is("{");
}

bool only_punctuation(const Statement& statement) {
  return std::ranges::all_of(statement.tokens,
                             [](const Token& token) { return token.kind == Token::Kind::symbol; });
}

void link_blocks(std::vector<Statement>& statements) {
  std::vector<Statement*> open;
  for (Statement& statement : statements) {
    while (!open.empty() && open.back()->indent >= statement.indent) {
      statement.previous = open.back();
      open.pop_back();
    }
    statement.parent = open.empty() ? nullptr : open.back();
    for (Statement* ancestor : open) {
      ancestor->body = {ancestor + 1, &statement + 1};
    }
    open.push_back(&statement);
  }
}

const Token& first_word(const Statement& statement) {
  const auto& tokens = statement.tokens;
  return tokens.size() > 1 && tokens[0].is("}") ? tokens[1] : tokens[0];
}

// The statement before this one that it can see: its neighbour, or else the head of its block.
const Statement* visible_before(const Statement& statement) {
  return statement.previous != nullptr ? statement.previous : statement.parent;
}

Tokens assigned_names(const Statement& statement) {
  const auto equals = find_outside(statement.tokens, {"="});
  if (!equals || statement.is_control()) return {};
  return Tokens(statement.tokens).first(*equals);
}

bool updates_in_sql(const Token& token, const std::string& key) {
  if (token.kind != Token::Kind::text || !lower_ascii(token.text).starts_with("update ")) {
    return false;
  }
  Statement query;
  tokenise(token.text.substr(0, lower_ascii(token.text).find(" where ")), query.tokens);
  return query.writes(key);
}

}  // namespace

bool Statement::is_control() const {
  return is_loop() || first_word(*this).is_any({"if", "elif", "elsif", "else", "unless", "try",
                                                "catch", "except", "finally", "with", "switch",
                                                "case", "match", "synchronized"});
}

bool Statement::is_loop() const {
  return first_word(*this).is_any({"for", "while", "foreach"}) ||
         has_any(tokens, {"forEach", "each"});
}

bool Statement::writes(const std::string& key) const {
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (updates_in_sql(tokens[at], key)) return true;
    if (!tokens[at].is_name()) continue;
    const Token& next = tokens[at + 1];
    const bool edited = next.is(".") && at + 2 < tokens.size() &&
                        tokens[at + 2].is_any({"push", "append", "add", "extend", "delete",
                                               "remove", "pop", "clear", "discard", "splice"});
    const bool declared = at == 0 || tokens[at - 1].is_any({"const", "let", "var"});
    const bool assigned = next.is_any({"+=", "-=", "++", "--"}) || (next.is("=") && !declared);
    if ((edited || assigned) && key_of(tokens[at].text) == key) return true;
    if (next.is("(") && tokens[at].text.starts_with("set") &&
        key_of(tokens[at].text) == "set" + key) {
      return true;
    }
  }
  return false;
}

bool Statement::names(const std::string& key) const {
  return std::ranges::any_of(
      tokens, [&](const Token& token) { return token.is_name() && key_of(token.text) == key; });
}

Listing::Listing(const SourceFile& source) : file(source.name) {
  const survey::CodeAndProse parts = survey::part_code_from_prose(source);
  const auto lines = lines_of(source.text);
  int number = 0;
  for (const std::string_view line : lines) {
    ++number;
    if (line.size() > longest_line) continue;
    const auto offset = static_cast<std::size_t>(line.data() - source.text.data());
    const std::string_view code = std::string_view(parts.code).substr(offset, line.size());
    const std::string remark = parts.prose.substr(offset, line.size());
    if (remark.find_first_not_of(' ') != none)
      remarks.push_back({number, remark, cite_line(file, number, line)});
    const std::size_t start = code.find_first_not_of(" \t");
    if (start == none) continue;
    const bool continues =
        !statements.empty() && number - statements.back().line < longest_statement &&
        (goes_on(statements.back().tokens) || std::string_view(".?:&|").find(code[start]) != none);
    if (!continues) statements.push_back({.line = number, .indent = static_cast<int>(start)});
    Statement& statement = statements.back();
    // A line such as `ensure(` says nothing, so the next one is cited.
    const bool says_little = statement.tokens.size() == 2 && statement.tokens.back().is("(");
    if (!continues || says_little) statement.citation = cite_line(file, number, line);
    tokenise(code, statement.tokens);
  }
  std::erase_if(statements, only_punctuation);
  link_blocks(statements);
}

std::string cite_line(const std::string& file, int line, std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  text = text.substr(0, character_offset(text, longest_quote));
  return fmt::format("{}:{}: {}", file, line, text.substr(0, text.find_last_not_of(" \t") + 1));
}

Tokens definition_of(const std::string& variable, const Statement& use) {
  for (const Statement* earlier = visible_before(use); earlier != nullptr;
       earlier = visible_before(*earlier)) {
    const Tokens names = assigned_names(*earlier);
    if (!has_any(names, {variable}) || has_any(names, {".", "("})) continue;
    if (has_any(names, {",", "{", "["})) return {};
    return unwrapped(Tokens(earlier->tokens).subspan(names.size() + 1));
  }
  return {};
}

bool is_local(const std::string& variable, const Statement& use) {
  for (const Statement* around = use.parent; around != nullptr; around = around->parent) {
    const bool declares = around->is_loop() || !around->is_control();
    if (declares && has_any(around->tokens, {variable})) return true;
    for (const Statement& statement : around->body) {
      if (statement.line < use.line && has_any(assigned_names(statement), {variable})) return true;
    }
  }
  return false;
}

}  // namespace rook::lawmaker::infer
