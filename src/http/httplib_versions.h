#pragma once

#include <httplib.h>

// What cpp-httplib has renamed or added since 0.11. Its version is only a text, so each of these
// asks the compiler which names there are.
namespace rook::http {

template <typename Client>
SSL_CTX* tls_context_of(const Client& client) {
  if constexpr (requires { client.tls_context(); }) {
    return static_cast<SSL_CTX*>(client.tls_context());
  } else {
    return client.ssl_context();
  }
}

template <typename Client>
void leave_paths_unencoded(Client& client) {
  if constexpr (requires { client.set_path_encode(false); }) {
    client.set_path_encode(false);
  } else {
    client.set_url_encode(false);
  }
}

// The error as 0.11 would have named it.
template <typename Code>
Code in_old_terms(Code error) {
  if constexpr (requires { Code::SSLServerHostnameVerification; }) {
    if (error == Code::SSLServerHostnameVerification) return Code::SSLServerVerification;
  }
  if constexpr (requires { Code::ProxyConnection; }) {
    if (error == Code::ProxyConnection) return Code::Connection;
  }
  return error;
}

}  // namespace rook::http
