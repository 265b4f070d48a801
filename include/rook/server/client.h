#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "rook/report/narrator.h"
#include "rook/server/run_request.h"

namespace rook::pipeline {
class User;
}

// The terminal's side of the API. All of it throws Error and Interrupted.
namespace rook::server {

struct LoginOptions {
  std::filesystem::path home;
  std::optional<std::string> server;  // The last one used if empty.
  int callback_port = 0;
  // Sends the user to the provider.
  std::function<void(const std::string& url)> visit;
};

struct Login {
  std::string server;
  std::string name;
  std::string expires_at;
  std::filesystem::path file;
};

Login log_in(const LoginOptions& options);

struct Logout {
  bool was_signed_in = false;
  std::string server;
  std::string why_not_revoked;  // Empty if the session has ended on the server too.
};

Logout log_out(const std::filesystem::path& home);

// Whoever watches a run from afar. The text is safe for a terminal, but may hold colours.
struct Spectator {
  std::function<void(const report::Narration&)> show;
  std::function<void(const std::string&)> complain;
  pipeline::User* user = nullptr;
};

struct RemoteOutcome {
  int exit_code = 2;
  std::optional<std::string> report;  // The text of report.json.
};

// `server` is a server's address, or the link that it printed. Ctrl-C cancels the run there.
RemoteOutcome run_remotely(const std::filesystem::path& home, const std::string& server,
                           const RunRequest& request, const Spectator& spectator);

}  // namespace rook::server
