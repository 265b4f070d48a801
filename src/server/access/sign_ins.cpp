#include "access/sign_ins.h"

#include <algorithm>

#include "rook/support/text.h"
#include "rook/support/tokens.h"
#include "wire/origin.h"
#include "wire/time.h"

namespace rook::server {
namespace {

bool covers(std::string entry, const std::string& email) {
  entry = lower_ascii(std::move(entry));
  if (entry.find('@') == std::string::npos) entry.insert(0, "@");
  return entry.starts_with('@') ? email.ends_with(entry) : email == entry;
}

}  // namespace

SignIns::Begun SignIns::begin_for_browser(const std::string& redirect_uri) {
  const std::string verifier = new_token();
  return begin({{settings_.browser, redirect_uri, challenge_of(verifier)}, verifier});
}

SignIns::Begun SignIns::begin_for_terminal(const std::string& redirect_uri,
                                           const std::string& code_challenge) {
  const auto origin = origin_of(redirect_uri);
  if (!origin || origin->host != "127.0.0.1" || redirect_uri != origin->text + "/callback") {
    throw Refusal(400, "'redirect_uri' must be http://127.0.0.1:PORT/callback");
  }
  if (code_challenge.size() != challenge_of("").size()) {
    throw Refusal(400, "'code_challenge' must be an S256 challenge");
  }
  const OidcClient& client = settings_.terminal.id.empty() ? settings_.browser : settings_.terminal;
  return begin({{client, redirect_uri, code_challenge}});
}

SignIns::Begun SignIns::begin(Pending pending) {
  constexpr std::size_t most_pending = 1000;
  constexpr std::int64_t lifetime_ms = 10 * 60 * 1000;
  pending.authorization.state = new_token();
  pending.authorization.nonce = new_token();
  pending.expires_at_ms = now_ms() + lifetime_ms;
  Begun begun{provider_.authorization_url(pending.authorization), pending.authorization.state};

  const std::lock_guard lock(mutex_);
  if (pending_.size() == most_pending) pending_.pop_front();
  pending_.push_back(std::move(pending));
  return begun;
}

SignIns::Pending SignIns::take(const std::string& state) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find_if(pending_, [&](const Pending& pending) {
    return is_same_token(pending.authorization.state, state) && now_ms() < pending.expires_at_ms;
  });
  if (found == pending_.end()) {
    throw Refusal(401, "the sign-in's state is unknown, used or too old", "Sign in again.");
  }
  Pending pending = std::move(*found);
  pending_.erase(found);
  return pending;
}

Account SignIns::finish(const std::string& state, const std::string& code,
                        const std::optional<std::string>& terminals_verifier) {
  const Pending pending = take(state);
  const std::string verifier = terminals_verifier.value_or(pending.verifier);
  if (verifier.empty() || challenge_of(verifier) != pending.authorization.code_challenge) {
    throw Refusal(401, "the sign-in was begun by somebody else: its code verifier is wrong");
  }
  const Identity identity = provider_.redeem(pending.authorization, code, verifier);
  Account account{id_prefix() + identity.subject, identity.email};
  if (!allows(account)) {
    throw Refusal(403, identity.email + " is not allowed on this server",
                  "Its operator can add the address with `rook serve --allow`.");
  }
  return account;
}

bool SignIns::allows(const Account& account) const {
  return account.id.starts_with(id_prefix()) &&
         std::ranges::any_of(settings_.allowed,
                             [&](const auto& entry) { return covers(entry, account.name); });
}

}  // namespace rook::server
