#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "access/id_token.h"
#include "rook/server/server.h"

namespace rook::server {

// One trip to the provider and back.
struct Authorization {
  OidcClient client;
  std::string redirect_uri;
  std::string code_challenge;
  std::string state;
  std::string nonce;
};

// An OpenID provider. Any thread may use it. Failures throw a Refusal.
class Provider {
 public:
  explicit Provider(std::string issuer) : issuer_(std::move(issuer)) {}

  std::string authorization_url(const Authorization& authorization);
  Identity redeem(const Authorization& authorization, const std::string& code,
                  const std::string& code_verifier);

 private:
  struct Cached {
    std::optional<Fields> document;
    std::int64_t fresh_until_ms = 0;
  };

  Fields fetch(const std::string& url, Cached& cache, bool must_be_new = false);
  Fields configuration();
  std::string endpoint(const std::string& name);
  std::optional<Fields> find_key(const std::optional<std::string>& key_id);

  std::string issuer_;
  std::mutex mutex_;
  Cached configuration_;
  Cached keys_;
};

}  // namespace rook::server
