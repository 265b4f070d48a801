#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>
#include <thread>

#include "commands.h"
#include "rook/app/workspace.h"
#include "rook/report/understanding.h"
#include "rook/server/server.h"
#include "rook/support/interrupt.h"
#include "terminal.h"

namespace rook::cli {
namespace {

// It leaves the environment, so that no run, app or agent inherits it.
std::string take_secret(const char* variable) {
  const char* value = std::getenv(variable);
  std::string secret = value != nullptr ? value : "";
  ::unsetenv(variable);
  return secret;
}

Option count_option(const std::string& name, std::string help, int& target, int low, int high) {
  const auto set = [=, &target](const std::string& text) {
    target = static_cast<int>(parse_integer(name, text, low, high));
  };
  return {name, "N", std::move(help), set};
}

std::vector<Option> own_options(server::Settings& settings) {
  return {
      count_option("--port", fmt::format("Default: {}; 0 takes any free one", server::default_port),
                   settings.port, 0, 65535),
      {"--root", "DIR", "Let users run the repos under this folder; may be repeated",
       [&settings](const std::string& text) { settings.roots.emplace_back(text); },
       Option::Use::repeated},
      count_option("--max-runs", "Runs at once (default: 2)", settings.max_runs, 1, 64),
      count_option("--max-queued", "Runs that may wait for their turn (default: 16)",
                   settings.max_queued, 0, 10'000),
      text_option("--bind", "ADDRESS", "Default: 127.0.0.1; any other needs sign-in",
                  settings.address),
      text_option("--url", "URL", "The address that users open, if not the one that it binds",
                  settings.public_url)};
}

std::vector<Option> sign_in_options(server::SignInSettings& sign_in) {
  const auto allow = [&sign_in](const std::string& text) {
    std::istringstream entries(text);
    for (std::string entry; std::getline(entries >> std::ws, entry, ',');) {
      sign_in.allowed.push_back(entry);
    }
  };
  return {
      text_option("--oidc-client-id", "ID",
                  "Turns sign-in on; its secret is ROOK_OIDC_CLIENT_SECRET", sign_in.browser.id),
      text_option("--oidc-cli-client-id", "ID",
                  "Another client for `rook login`; its secret is ROOK_OIDC_CLI_CLIENT_SECRET",
                  sign_in.terminal.id),
      text_option("--oidc-issuer", "URL", "Default: " + sign_in.issuer, sign_in.issuer),
      {"--allow", "WHO", "An email address or a domain that may sign in; may be repeated", allow,
       Option::Use::repeated}};
}

server::RunPolicy policy_of(const Arguments& arguments) {
  auto agent = agent::chosen_name(arguments.run.agent, app::rook_home());
  if (agent == "none") agent.reset();
  return {.sandbox = arguments.project.sandbox,
          .agent = agent,
          .allows_untested = arguments.run.fix.allows_untested,
          .opens_pull_requests = arguments.run.fix.opens_pull_request};
}

int serve(const Arguments& arguments, server::Settings settings) {
  settings.version = ROOK_VERSION;
  settings.home = app::rook_home();
  settings.policy = policy_of(arguments);
  settings.sign_in.browser.secret = take_secret("ROOK_OIDC_CLIENT_SECRET");
  settings.sign_in.terminal.secret = take_secret("ROOK_OIDC_CLI_CLIENT_SECRET");
  if (settings.address == "localhost") settings.address = "127.0.0.1";

  const server::Server server(std::move(settings));
  const auto style = report::Style::for_descriptor(STDOUT_FILENO);
  std::string greeting =
      fmt::format("rook is serving at {}\n", style(report::Tone::accent, server.link()));
  for (const std::string& warning : server.warnings()) {
    greeting += report::render_notice(warning, style);
  }
  print(greeting + "Ctrl-C stops it.\n");
  while (!interrupted()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return 0;
}

}  // namespace

Command serve_command(Arguments& arguments) {
  const auto settings = std::make_shared<server::Settings>();
  Command command{
      .name = "serve",
      .summary = "Serve the web app and its API",
      .footer =
          "Open the link that it prints. The sandbox, the agent and --pr hold for every run.\n\n"
          "Example:\n  rook serve --root ~/code",
      .options = own_options(*settings),
      .run = [&arguments, settings] { return serve(arguments, *settings); }};
  command.add({sandbox_option(arguments)});
  command.add(fix_options(arguments));
  command.add(sign_in_options(settings->sign_in));
  return command;
}

}  // namespace rook::cli
