#include "infer/code/settings.h"

namespace rook::lawmaker::infer {
namespace {

const Vocabulary callers("user actor session role admin current request req caller");

bool is_fixed(Tokens tokens, const Statement& statement, int depth) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    const bool has_member = at + 1 < tokens.size() && tokens[at + 1].is(".");
    if (!token.is_name() || (token.is_any({"not", "in", "and", "or"}) && !has_member)) continue;
    if (Phrase(token.text).has(callers)) return false;
    if ((at > 0 && tokens[at - 1].is(".")) || !is_local(token.text, statement)) continue;
    const Tokens value = definition_of(token.text, statement);
    if (value.empty() || depth > 0 || !is_fixed(value, statement, depth + 1)) return false;
  }
  return true;
}

}  // namespace

bool is_setting(Tokens condition, const Statement& statement) {
  return is_fixed(condition, statement, 0);
}

}  // namespace rook::lawmaker::infer
