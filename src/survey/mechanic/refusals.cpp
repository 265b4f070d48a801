#include "mechanic/refusals.h"

#include <fmt/format.h>

#include "reading/words.h"
#include "rook/support/text.h"

namespace rook::survey {
namespace {

constexpr std::size_t max_apps_listed = 10;

std::string lines_to_write(const std::string& lead_in, model::DraftApp app) {
  app.comment.clear();
  std::string text = lead_in + "\n\n";
  for (const auto& line : split(model::write_model({.app = std::move(app)}), '\n')) {
    if (!line.starts_with("actions:")) text += "  " + printable(line) + "\n";
  }
  return text + "\nOr start the app yourself, and pass --base-url http://127.0.0.1:PORT.";
}

}  // namespace

Error no_app(const Survey& survey) {
  const auto seen = survey.language.empty()
                        ? "no source code"
                        : survey.language + " code, but no server that it knows";
  return Error("found no HTTP app in " + printable(survey.repo.string()),
               lines_to_write(fmt::format("rook saw {}. If there is an app, say how to start it in "
                                          "rook/rook.yaml:",
                                          seen),
                              {.setup = "COMMAND THAT INSTALLS IT",
                               .start = "COMMAND THAT LISTENS ON 127.0.0.1:$PORT"}));
}

Error several_apps(const std::vector<App>& apps, const model::DraftApp& first) {
  std::string list;
  for (std::size_t index = 0; index < std::min(apps.size(), max_apps_listed); ++index) {
    const auto& app = apps[index];
    list += fmt::format("  {} ({})\n", printable(app.entry_point),
                        app.framework.empty() ? "no framework" : app.framework);
  }
  if (apps.size() > max_apps_listed) list += "  and more\n";
  return Error(
      fmt::format("found {} apps, and cannot tell which to test", apps.size()),
      lines_to_write(list + "Run rook on one app's folder, or say in rook/rook.yaml how to "
                            "start one. For the first:",
                     first));
}

Error needs_database(const DatabaseServer& server, const std::string& variable,
                     model::DraftApp app) {
  app.env.emplace_back(variable, fmt::format("{{{{ env.{} }}}}", variable));
  const auto kind = server.kind.empty() ? "database" : server.kind;
  return Error(
      fmt::format("the app needs a {} server ({})", kind, printable(server.evidence)),
      lines_to_write(fmt::format("rook starts none, and fills whatever it is given with test "
                                 "data. Start one that you can spare,\nput its address in "
                                 "ROOK_ENV_{}, and write in rook/rook.yaml:",
                                 variable),
                     std::move(app)));
}

Error does_not_start(const Error& failure, const model::DraftApp& app, std::size_t tries) {
  return Error(fmt::format("cannot start the app after {} {}: {}", tries,
                           tries == 1 ? "try" : "tries", failure.what()),
               lines_to_write(failure.hint() + "\n\nThat was with these lines. Correct them, and "
                                               "write them in rook/rook.yaml:",
                              app));
}

}  // namespace rook::survey
