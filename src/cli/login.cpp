#include <fmt/format.h>

#include "commands.h"
#include "rook/app/workspace.h"
#include "rook/server/client.h"
#include "rook/support/platform.h"
#include "rook/support/process.h"
#include "rook/support/text.h"
#include "terminal.h"

namespace rook::cli {
namespace {

struct LoginArguments {
  std::optional<std::string> server;
  std::optional<int> port;
  bool prints_link_only = false;
};

// The browser is the user's, so unlike a Process it stays open when rook ends.
void open_in_browser(const std::string& url) {
  Environment environment = current_environment();
  std::string program = environment["BROWSER"];
  const bool has_screen =
      !environment["DISPLAY"].empty() || !environment["WAYLAND_DISPLAY"].empty();
  if (program.empty() && !has_screen) return;
  if (program.empty()) program = "xdg-open";
  // If it fails, there is still the printed link.
  platform::spawn({.program = program, .arguments = {program, url}});
}

int log_in(const LoginArguments& arguments) {
  const auto visit = [&](const std::string& url) {
    print(fmt::format("To sign in, open this link in a browser on this machine:\n\n  {}\n\n",
                      printable(url)));
    if (!arguments.prints_link_only) open_in_browser(url);
  };
  const server::Login login =
      server::log_in({app::rook_home(), arguments.server, arguments.port.value_or(0), visit});
  print(printable(
      fmt::format("Signed in to {0} as {1}, until {2}.\nThe session is saved in {3}\n"
                  "Run there:  rook run --server {0} REPO\n",
                  login.server, login.name, login.expires_at.substr(0, login.expires_at.find('T')),
                  login.file.string())));
  return 0;
}

}  // namespace

Command login_command(Arguments& /*arguments*/) {
  const auto own = std::make_shared<LoginArguments>();
  return {.name = "login",
          .summary = "Sign in to a rook server",
          .footer =
              "Only `rook run --server` needs this: local runs need no account.\n\n"
              "Example:\n  rook login --server https://rook.example.com",
          .options = {text_option("--server", "URL",
                                  "Default: the last one used, else `rook serve`'s default address",
                                  own->server),
                      flag("--no-browser", "Only print the link", own->prints_link_only),
                      integer_option("--port",
                                     "Where the browser comes back to (default: any free port)",
                                     own->port, 1, 65535)},
          .run = [own] { return log_in(*own); }};
}

}  // namespace rook::cli
