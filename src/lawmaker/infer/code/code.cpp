#include "infer/code/code.h"

#include <algorithm>
#include <ranges>

#include "rook/support/splitting.h"
#include "rook/support/text.h"

namespace rook::lawmaker::infer {
namespace {

constexpr int deepest_call = 3;
constexpr std::size_t widest_reach = 400;

// The name of the function that the statement begins; empty if it begins none.
std::string defined_name(const Statement& statement) {
  const Tokens tokens = statement.tokens;
  if (statement.is_control() || tokens[0].is_any({"@", "return"})) return "";
  const auto equals = find_outside(tokens, {"="});
  if (equals && *equals > 0) {
    const bool is_function = find_outside(tokens, {"=>", "function", "lambda", "func"}).has_value();
    return is_function ? tokens[*equals - 1].text : "";
  }
  auto open = find_outside(tokens, {"("});
  // In Go a receiver may stand before the name.
  if (tokens[0].is("func") && open == 1) {
    const std::size_t name = bracketed(tokens, 1).size() + 3;
    return name < tokens.size() ? tokens[name].text : "";
  }
  if (!open) return tokens[0].is("def") && tokens.size() > 1 ? tokens[1].text : "";
  if (*open == 0 || has_any(tokens.first(*open), {".", "class"})) return "";
  const bool closed = *open + bracketed(tokens, *open).size() + 1 < tokens.size();
  const bool has_body = !statement.body.empty() || has_any(tokens, {"def", "function"});
  return closed && has_body ? tokens[*open - 1].text : "";
}

int last_line_of(const Statement& head) {
  return head.body.empty() ? head.line : head.body.back().line;
}

void add_statement(const Statement& statement, const Statement& via, int first_line,
                   Handler& handler) {
  handler.reach.push_back(&statement);
  for (Guard& guard : guards_in(statement, first_line)) {
    guard.via = &via;
    handler.guards.push_back(std::move(guard));
  }
}

// A route's heading hands over its handler, decorators and middleware without calling them.
bool is_invoked(Tokens tokens, std::size_t at, bool is_heading) {
  if (at + 1 == tokens.size()) return is_heading;
  return tokens[at + 1].is("(") || (is_heading && tokens[at + 1].is_any({",", ")", "]"}));
}

std::vector<Remark> remarks_around(const Listing& listing, int first_line, int last_line) {
  std::vector<Remark> remarks;
  for (const Remark& remark : std::views::reverse(listing.remarks)) {
    if (remark.line > last_line || remark.line < first_line - 1) continue;
    first_line = std::min(first_line, remark.line);
    remarks.insert(remarks.begin(), remark);
  }
  return remarks;
}

// `if (!mayEdit(user, row))` demands whatever that function returns.
void add_demands_of(const Statement& head, Tokens result, const Guard& call, Handler& handler) {
  for (Guard& guard : guards_demanding(result, head.body.empty() ? head : head.body.front())) {
    // In a function of one line, a parameter cannot be told from a setting.
    if (guard.switchable && head.body.empty()) continue;
    guard.switchable = guard.switchable || call.switchable;
    guard.provisos.insert(guard.provisos.end(), call.provisos.begin(), call.provisos.end());
    guard.via = call.via;
    handler.guards.push_back(std::move(guard));
  }
}

bool has_word(const Statement& statement, const Vocabulary& vocabulary) {
  return phrase_of(statement.tokens).has(vocabulary);
}

}  // namespace

std::vector<const Statement*> Handler::writers_of(const std::string& key) const {
  std::vector<const Statement*> writers;
  for (const Statement* statement : reach) {
    if (statement->writes(key)) writers.push_back(statement);
  }
  return writers;
}

const Statement* Handler::find(const Vocabulary& vocabulary) const {
  for (const Statement* statement : reach) {
    if (has_word(*statement, vocabulary)) return statement;
  }
  return nullptr;
}

Code::Code(const survey::Survey& survey) : survey_(survey) {
  for (const SourceFile& source : survey.sources) {
    const Listing& listing = listings_.emplace_back(source);
    for (const Statement& statement : listing.statements) {
      const std::string name = defined_name(statement);
      if (!name.empty()) functions_[key_of(name)].push_back({&listing, &statement});
    }
    int number = 0;
    for (const std::string_view line : lines_of(source.text)) {
      ++number;
      if (line.find("CHECK") == std::string_view::npos) continue;
      index_constraint(std::string(line), cite_line(source.name, number, line));
    }
  }
}

void Code::index_constraint(const std::string& text, const std::string& citation) {
  Statement& statement = constraint_lines_.emplace_back(Statement{.citation = citation});
  tokenise(lower_ascii(text.substr(text.find("CHECK"))), statement.tokens);
  const Tokens tokens = statement.tokens;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (!tokens[at].is("check") || !tokens[at + 1].is("(")) continue;
    const Tokens condition = bracketed(tokens, at + 1);
    if (has_any(condition, {"or"})) continue;
    const auto guards = guards_demanding(condition, statement);
    constraints_.insert(constraints_.end(), guards.begin(), guards.end());
  }
}

std::vector<Code::Function> Code::callees(const Statement& statement, const Listing& listing,
                                          bool is_heading) const {
  std::vector<Function> callees;
  const Tokens tokens = statement.tokens;
  const std::string own_name = defined_name(statement);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens[at].is_name() || tokens[at].text == own_name) continue;
    if (!is_invoked(tokens, at, is_heading)) continue;
    const auto found = functions_.find(key_of(tokens[at].text));
    if (found == functions_.end()) continue;

    const bool is_method = at > 1 && tokens[at - 1].is(".");
    const Phrase receiver(is_method ? tokens[at - 2].text : "");
    const bool on_self = !is_method || tokens[at - 2].is_any({"self", "this"});
    std::vector<Function> fitting;
    for (const Function& function : found->second) {
      if (defined_name(*function.head) != tokens[at].text) continue;
      const bool here = function.listing == &listing;
      const bool fits = on_self ? here : Phrase(function.listing->file).mentions(receiver);
      const bool is_caller = function.head == statement.parent;
      if (!is_caller && (fits || found->second.size() == 1)) fitting.push_back(function);
    }
    // Another function's guards would be false evidence, so a doubtful call is not followed.
    if (fitting.size() == 1) callees.push_back(fitting.front());
  }
  return callees;
}

void Code::follow(const Function& function, const Statement& via, int depth,
                  Handler& handler) const {
  if (depth > deepest_call || handler.reach.size() > widest_reach) return;
  if (std::ranges::count(handler.reach, function.head) > 0) return;
  const Statement& head = *function.head;
  for (const Statement& statement : std::span(&head, head.body.size() + 1)) {
    add_statement(statement, via, head.line, handler);
    for (const Function& callee : callees(statement, *function.listing, false)) {
      follow(callee, via, depth + 1, handler);
    }
  }
}

Handler Code::handler_at(const Listing& listing, int first_line, int last_line) const {
  Handler handler;
  for (const Statement& statement : listing.statements) {
    if (statement.line < first_line || statement.line > last_line) continue;
    handler.own.push_back(&statement);
    add_statement(statement, statement, first_line, handler);
  }
  if (handler.own.empty()) return handler;
  const Statement* first = handler.own.front();
  while (first->previous != nullptr && first->previous->tokens[0].is("@")) {
    first = first->previous;
    handler.own.insert(handler.own.begin(), first);
    handler.reach.push_back(first);
  }
  for (const Statement* statement : handler.own) {
    for (const Function& callee :
         callees(*statement, listing, statement->indent == first->indent)) {
      follow(callee, *statement, 1, handler);
    }
  }
  for (const Guard& guard : std::vector<Guard>(handler.guards)) {
    const auto open = find_outside(guard.left, {"("});
    if (guard.test != Guard::Test::unset || !open || *open == 0) continue;
    const std::string& name = guard.left[*open - 1].text;
    const Tokens result = result_of(name);
    if (!result.empty())
      add_demands_of(*functions_.at(key_of(name)).front().head, result, guard, handler);
  }
  handler.remarks = remarks_around(listing, first->line, last_line);
  return handler;
}

Handler Code::handler(const std::string& method, const std::string& path,
                      const std::string& base_path, const std::vector<std::string>& names) const {
  const survey::Route* route = survey_.find_route(method, base_path + path);
  if (route == nullptr) route = survey_.find_route(method, path);
  if (route != nullptr) {
    const auto listing = std::ranges::find(listings_, route->file, &Listing::file);
    if (listing != listings_.end()) {
      return handler_at(*listing, route->first_line, route->last_line);
    }
  }
  for (const std::string& name : names) {
    const auto found = functions_.find(key_of(name));
    if (found == functions_.end() || found->second.size() != 1) continue;
    const Function& function = found->second.front();
    return handler_at(*function.listing, function.head->line, last_line_of(*function.head));
  }
  return {};
}

Tokens Code::result_of(const std::string& function) const {
  const auto found = functions_.find(key_of(function));
  if (found == functions_.end() || found->second.size() != 1) return {};
  const Statement& head = *found->second.front().head;
  if (head.body.size() > 1) return {};
  const Tokens tokens = head.body.empty() ? head.tokens : head.body.front().tokens;
  const auto mark = find_outside(tokens, {"return", "=>"});
  return mark ? unwrapped(tokens.subspan(*mark + 1)) : Tokens();
}

const Statement* Code::find(const Vocabulary& vocabulary) const {
  for (const Listing& listing : listings_) {
    for (const Statement& statement : listing.statements) {
      if (has_word(statement, vocabulary)) return &statement;
    }
  }
  return nullptr;
}

}  // namespace rook::lawmaker::infer
