#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace rook::server {

inline constexpr int default_port = 7665;

// How rook is registered with an OpenID provider.
struct OidcClient {
  std::string id;
  std::string secret;  // Empty for a public client.
};

struct SignInSettings {
  std::string issuer = "https://accounts.google.com";
  OidcClient browser;
  OidcClient terminal;               // The browser's, unless it has an id.
  std::vector<std::string> allowed;  // Email addresses and domains.

  bool is_on() const { return !browser.id.empty(); }
};

// What the operator decides for every run, and no request can change.
struct RunPolicy {
  std::optional<std::string> sandbox;
  std::optional<std::string> agent;
  bool allows_untested = false;
  bool opens_pull_requests = false;
};

struct Settings {
  std::string version;
  std::filesystem::path home;
  std::string address = "127.0.0.1";
  int port = default_port;
  std::string public_url;  // Where users reach it, if not at its address and port.
  std::vector<std::filesystem::path> roots;
  SignInSettings sign_in;
  RunPolicy policy;
  int max_runs = 2;
  int max_queued = 16;
};

// Serves the API and the web app for as long as it lives.
class Server {
 public:
  // Throws Error.
  explicit Server(Settings settings);
  ~Server();

  // What to open. It holds the token, unless there is sign-in.
  std::string link() const;
  std::vector<std::string> warnings() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The main function of the child process in which the server does a run or a replay.
int do_served_run();

}  // namespace rook::server
