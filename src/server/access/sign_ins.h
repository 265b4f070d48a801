#pragma once

#include <deque>

#include "access/provider.h"
#include "access/sessions.h"

namespace rook::server {

// The sign-ins that are under way, and who may finish one. Failures throw a Refusal.
class SignIns {
 public:
  explicit SignIns(SignInSettings settings)
      : settings_(std::move(settings)), provider_(settings_.issuer) {}

  struct Begun {
    std::string authorization_url;
    std::string state;
  };

  // The server keeps a browser's PKCE verifier, and a terminal keeps its own.
  Begun begin_for_browser(const std::string& redirect_uri);
  Begun begin_for_terminal(const std::string& redirect_uri, const std::string& code_challenge);
  Account finish(const std::string& state, const std::string& code,
                 const std::optional<std::string>& terminals_verifier);

  // Asked of every request, so that a session ends when its user is taken off the list.
  bool allows(const Account& account) const;

 private:
  struct Pending {
    Authorization authorization;
    std::string verifier;
    std::int64_t expires_at_ms = 0;
  };

  Begun begin(Pending pending);
  Pending take(const std::string& state);
  std::string id_prefix() const { return settings_.issuer + " "; }

  SignInSettings settings_;
  Provider provider_;
  std::mutex mutex_;
  std::deque<Pending> pending_;
};

}  // namespace rook::server
