#include <fmt/format.h>

#include "commands.h"
#include "rook/app/workspace.h"
#include "rook/server/client.h"
#include "rook/support/text.h"
#include "terminal.h"

namespace rook::cli {
namespace {

std::string describe(const server::Logout& logout) {
  if (!logout.was_signed_in) return "You are not signed in.\n";
  if (logout.why_not_revoked.empty()) return fmt::format("Signed out of {}.\n", logout.server);
  return fmt::format(
      "The credentials are deleted here, but the session is not revoked: {}.\n"
      "It stays valid on the server until it expires.\n",
      logout.why_not_revoked);
}

int log_out() {
  print(printable(describe(server::log_out(app::rook_home()))));
  return 0;
}

}  // namespace

Command logout_command(Arguments& /*arguments*/) {
  return {.name = "logout",
          .summary = "End the session of `rook login`, and delete its credentials",
          .run = log_out};
}

}  // namespace rook::cli
