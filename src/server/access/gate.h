#pragma once

#include "access/sign_ins.h"
#include "rook/http/listener.h"
#include "wire/origin.h"

namespace rook::server {

// Throws Error unless the settings let in only those whom the operator means to.
void check_access_settings(const Settings& settings);

// Decides who a request is from, and whether another site made it.
class Gate {
 public:
  Gate(const Settings& settings, int port, Sessions& sessions);

  const Origin& origin() const { return origin_; }
  std::string link() const;
  // Null where the link is the way in.
  SignIns* sign_ins() const { return sign_ins_.get(); }

  // Throws a Refusal.
  void check_site(const http::Incoming& request) const;
  std::optional<Session> identify(const http::Incoming& request) const;
  // Throws a Refusal.
  Session admit(const http::Incoming& request) const;
  // Empty unless it is the link's token.
  std::optional<Account> account_of_link(const std::string& token) const;

  // Values for Set-Cookie. An empty token or state clears the cookie.
  std::string session_cookie(const std::string& token) const;
  std::string state_cookie(const std::string& state) const;
  bool has_state_cookie(const http::Incoming& request, const std::string& state) const;

 private:
  std::string cookie_name(const char* purpose) const;

  Origin origin_;
  int port_;
  Sessions& sessions_;
  std::string link_token_;
  std::unique_ptr<SignIns> sign_ins_;
};

}  // namespace rook::server
