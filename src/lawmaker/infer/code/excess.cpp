#include "infer/code/excess.h"

#include <algorithm>
#include <cctype>

#include "infer/code/settings.h"

namespace rook::lawmaker::infer {
namespace {

constexpr int deepest_excess_definition = 2;

bool is_lower(unsigned char character) {
  return std::islower(character) != 0;
}

class TermReader {
 public:
  TermReader(const Code& code, const Statement& statement, int depth, bool setting)
      : code_(code), statement_(statement), depth_(depth), setting_(setting) {}

  Excess read(const Guard& guard) {
    add_sum(guard.left, true, depth_);
    add_sum(guard.right, false, depth_);
    return std::move(excess_);
  }

 private:
  void add_sum(Tokens tokens, bool over, int depth) {
    tokens = unwrapped(tokens);
    if (const auto choice = as_choice(tokens)) {
      const bool is_fixed = is_setting(choice->condition, statement_);
      if (!is_fixed || setting_) add_sum(choice->first, over, depth);
      if (!is_fixed || !setting_) add_sum(choice->second, over, depth);
      return;
    }
    if (!find_outside(tokens, {"+", "-"})) return add_term(tokens, over, depth);
    for (const Tokens part : split_outside(tokens, {"+", "-"})) {
      const bool subtracted = part.data() != tokens.data() && (part.data() - 1)->is("-");
      add_sum(part, over != subtracted, depth);
    }
  }

  Tokens meaning_of(Tokens tokens) const {
    if (tokens.size() == 1) return definition_of(tokens[0].text, statement_);
    const auto open = find_outside(tokens, {"("});
    if (!open) return tokens.back().is_name() ? code_.result_of(tokens.back().text) : Tokens();
    const bool is_call = *open > 0 && *open + bracketed(tokens, *open).size() + 2 == tokens.size();
    return is_call ? code_.result_of(tokens[*open - 1].text) : Tokens();
  }

  void add_term(Tokens tokens, bool over, int depth) {
    if (tokens.empty()) return;
    Term term{.accesses = accesses_in(tokens), .scaled = has_any(tokens, {"*", "/", "%", "max"})};
    if (is_zero(tokens)) return;
    term.constant = tokens.size() == 1 && std::ranges::none_of(tokens[0].text, is_lower);
    const Tokens meaning = depth > 0 && !term.scaled ? meaning_of(tokens) : Tokens();
    if (!meaning.empty()) return add_sum(meaning, over, depth - 1);
    (over ? excess_.over : excess_.under).push_back(std::move(term));
  }

  const Code& code_;
  const Statement& statement_;
  int depth_;
  bool setting_;  // Which way to take a choice that depends on one.
  Excess excess_;
};

}  // namespace

const Access* Term::reads(const std::string& key) const {
  const auto found = std::ranges::find(accesses, key, &Access::key);
  return scaled || found == accesses.end() ? nullptr : &*found;
}

std::vector<Excess> excesses_of(const Guard& guard, const Code& code) {
  std::vector<Excess> readings;
  for (int depth = 0; guard.is_ordering() && depth <= deepest_excess_definition; ++depth) {
    for (const bool setting : {true, false}) {
      readings.push_back(TermReader(code, *guard.statement, depth, setting).read(guard));
    }
  }
  return readings;
}

bool reads_request(const Access& access) {
  static const Vocabulary requests(
      "body data payload params input dto request req form args query json in cmd command");
  return Phrase(access.receiver).has(requests) || access.receiver.ends_with("request");
}

}  // namespace rook::lawmaker::infer
