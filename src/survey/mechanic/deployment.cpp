#include <algorithm>

#include "mechanic/planning.h"
#include "mechanic/port.h"
#include "reading/words.h"
#include "rook/support/text.h"
#include "rook/value/json.h"

namespace rook::survey {
namespace {

// What can be had of a Dockerfile without building it. Paths are relative to the project.
struct Dockerfile {
  std::string image;  // The first stage's, which has the toolchain.
  std::vector<std::string> steps;
  Variables env;
  std::string command;
};

// Takes both the shell's form and the list of words.
std::string shell_form(const std::string& text) {
  const auto list = try_parse_json(text);
  if (!list || !list->is_list()) return text;
  const auto& words = list->as_list();
  if (words.size() == 3 && words[1] == Value("-c")) return to_plain_text(words[2]);
  std::vector<std::string> quoted;
  for (const auto& word : words) {
    quoted.push_back(quote(to_plain_text(word)));
  }
  return join(quoted, " ");
}

// The workspace stands for the image's working folder.
std::string in_workspace(std::string command, const std::string& working_folder) {
  if (working_folder.size() < 2) return command;
  const auto prefix = " " + working_folder + "/";
  command.insert(0, " ");
  for (auto at = command.find(prefix); at != std::string::npos; at = command.find(prefix, at + 1)) {
    command.replace(at, prefix.size(), " ./");
  }
  return command.substr(1);
}

Dockerfile read_dockerfile(const Survey& survey, const std::string& folder) {
  static const Pattern continuation(R"(\s*\\\n\s*)");
  static const Pattern instruction(R"((?m)^[ \t]*([A-Za-z]+) +(?:--\S+ +)*(.*\S))");
  static const Pattern image(R"(^(\w[\w./:@-]*)(?: |$))");
  static const Pattern assignment(R"re((\w+)[= ](?:"([^"$]*)"|([^\s"$]+)(?:\s|$)))re");
  static const Pattern changes_system(
      R"(\b(apt|apt-get|apk|yum|dnf|(user|group)add|add(user|group)|chown)\b)");
  const auto text = text_of(survey, in_folder(folder, "Dockerfile")) +
                    text_of(survey, in_folder(folder, "Containerfile"));
  Dockerfile file;
  std::string working_folder;
  std::string entry_point;
  for (const auto& line : instruction.find_all(continuation.replace_all(text, " "))) {
    const auto verb = upper_ascii(line[1]);
    const auto command = in_workspace(shell_form(line[2]), working_folder);
    if (verb == "FROM" && file.image.empty()) file.image = image.extract(line[2]);
    if (verb == "WORKDIR") working_folder = line[2];
    if (verb == "RUN" && !changes_system.occurs_in(command)) file.steps.push_back(command);
    if (verb == "ENTRYPOINT") entry_point = command;
    if (verb == "CMD") file.command = command;
    if (verb != "ENV") continue;
    for (const auto& pair : assignment.find_all(line[2])) {
      file.env.emplace_back(pair[1], pair[2] + pair[3]);
    }
  }
  file.command = join({entry_point, file.command}, " ");
  return file;
}

std::string process_of(const Survey& survey, const std::string& folder, const std::string& type) {
  const Pattern line("(?m)^" + type + R"(:[ \t]*(.*\S))");
  return line.extract(text_of(survey, in_folder(folder, "Procfile")));
}

// For an app that rook has no way of its own to build.
void follow_dockerfile(const Dockerfile& file, Plan& plan) {
  if (plan.image.empty()) plan.image = file.image;
  if (plan.app.language == Language::other && !file.steps.empty()) {
    plan.installs.push_back(join(file.steps, " && "));
  }
  for (const auto& [name, value] : file.env) {
    const bool is_of_image = name == "PORT" || name.ends_with("PATH") || value.starts_with('/') ||
                             contains(value, "://");
    if (is_of_image || plan.sets(name)) continue;
    plan.env.emplace_back(name, value == "0.0.0.0" ? "127.0.0.1" : value);
  }
}

}  // namespace

std::string deployed_command(const Survey& survey, const std::string& folder) {
  const auto web = process_of(survey, folder, "web");
  return web.empty() ? read_dockerfile(survey, folder).command : web;
}

void plan_deployment(const Project& project, Plan& plan) {
  static const Pattern plain_python(R"((^|&& |exec )python )");
  const auto& survey = project.survey();
  const auto written = deployed_command(survey, plan.folder);
  const bool is_compiled = plan.app.language == Language::go || plan.app.language == Language::java;
  if (written.empty() || is_compiled) return;
  const auto command = plain_python.replace_all(on_own_port(written), R"(\1python3 )");
  // rook's way to start a framework is made for its sandbox; for anything else the repo knows best.
  const bool goes_first = plan.app.framework.empty();
  auto launches = launches_on_port(project, plan, command);
  for (const auto& launch : plan.launches) {
    std::erase(launches, launch);
  }
  plan.launches.insert(goes_first ? plan.launches.begin() : plan.launches.end(), launches.begin(),
                       launches.end());
  if (!goes_first) return;
  const auto release = process_of(survey, plan.folder, "release");
  if (!release.empty()) plan.preparations = {plain_python.replace_all(release, R"(\1python3 )")};
  follow_dockerfile(read_dockerfile(survey, plan.folder), plan);
}

}  // namespace rook::survey
