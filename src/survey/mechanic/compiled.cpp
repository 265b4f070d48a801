#include <fmt/format.h>

#include "mechanic/planning.h"
#include "mechanic/port.h"
#include "reading/words.h"

namespace rook::survey {
namespace {

constexpr int spring_start_timeout_s = 180;

// Those that it is deployed with, else the subcommand that serves.
std::string go_arguments(const Project& project) {
  static const Pattern deployed(R"(^[\w./-]+((?: [\w./:=$-]+)+)$)");
  static const Pattern subcommand(R"re(\b(?:Use:|Name:|case) +"(serve|server)")re");
  const auto command = on_own_port(deployed_command(project.survey(), project.app().folder));
  const bool runs_script = command.starts_with("go ") || contains(command, "sh ");
  if (!runs_script && deployed.occurs_in(command)) return deployed.extract(command).substr(1);
  for (const auto& code : project.code()) {
    if (subcommand.occurs_in(code.text())) return subcommand.extract(code.text());
  }
  return "";
}

std::string java_version(const std::string& build_files) {
  static const Pattern version(
      R"((?:java\.version>|JavaLanguageVersion\.of\(|VERSION_)(2\d|[3-9]\d))");
  const auto found = version.extract(build_files);
  return found.empty() ? "17" : found;
}

// The wrapper comes first, as it knows the version that the build needs.
std::vector<std::string> build_tools(const Survey& survey, const Plan& plan,
                                     const std::string& tool, const std::string& wrapper) {
  if (!survey.has_file(in_folder(plan.folder, wrapper))) return {tool};
  return {"sh " + wrapper, tool};
}

void plan_maven(const Project& project, Plan& plan) {
  const auto& survey = project.survey();
  while (!plan.folder.empty() && survey.has_file(in_folder(folder_of(plan.folder), "pom.xml"))) {
    plan.folder = folder_of(plan.folder);
  }
  const auto poms = project.text("pom.xml") + text_of(survey, in_folder(plan.folder, "pom.xml"));
  const auto* goals =
      contains(poms, "spring-boot-maven-plugin") ? "package" : "package spring-boot:repackage";
  for (const auto& tool : build_tools(survey, plan, "mvn", "mvnw")) {
    plan.installs.push_back(fmt::format("{} -q -DskipTests {}", tool, goals));
  }
  plan.test = "mvn -q test";
  plan.image = "maven:3-eclipse-temurin-" + java_version(poms);
}

void plan_gradle(const Project& project, Plan& plan) {
  const auto& survey = project.survey();
  plan.folder =
      find_project(survey, plan.app.entry_point, {"settings.gradle", "settings.gradle.kts"})
          .value_or(plan.folder);
  for (const auto& tool : build_tools(survey, plan, "gradle", "gradlew")) {
    plan.installs.push_back(tool + " -q --no-daemon bootJar");
  }
  plan.test = "gradle -q --no-daemon test";
  plan.image =
      "gradle:jdk" + java_version(project.text("build.gradle") + project.text("build.gradle.kts"));
}

// Spring takes any property from the environment, so its database needs no copy of the project.
void move_datasource(const Project& project, Plan& plan) {
  static const Pattern h2(R"(url ?[=:] ?["']?jdbc:h2:(?:file:|[.~/])[^;\s"']*([;\w=-]*))");
  static const Pattern sqlite(R"(url ?[=:] ?["']?jdbc:sqlite:[^:])");
  for (const auto& file : project.texts()) {
    std::string url;
    if (const auto match = h2.find(file.text)) {
      url =
          "jdbc:h2:file:" + in_data_folder("app") + ((*match)[1].empty() ? "" : quote((*match)[1]));
    }
    if (sqlite.occurs_in(file.text)) url = "jdbc:sqlite:" + in_data_folder("app.db");
    if (url.empty() || plan.sets("SPRING_DATASOURCE_URL")) continue;
    plan.variables.emplace_back("SPRING_DATASOURCE_URL", url);
    plan.runs_in_copy = false;
  }
}

}  // namespace

void plan_go(const Project& project, Plan& plan) {
  static const Pattern version(R"((?m)^go (1\.\d+))");
  const auto package =
      quote(join({".", relative_to(folder_of(plan.app.entry_point), plan.folder)}, "/"));
  const auto build = "go build -buildvcs=false -o app.bin " + package;
  if (project.has("go.mod")) {
    plan.installs = {build, "go mod tidy && " + build};
  } else {
    plan.installs = {"{ [ -e go.mod ] || go mod init app; } && go mod tidy && " + build};
  }
  plan.launches = launches_on_port(project, plan, join({"./app.bin", go_arguments(project)}, " "));
  if (!project.tests().empty()) plan.test = "go test ./...";
  const auto wanted = version.extract(project.text("go.mod"));
  plan.image = "golang:" + (wanted.empty() ? "1" : wanted);
}

void plan_spring(const Project& project, Plan& plan) {
  const bool is_maven = project.has("pom.xml");
  if (is_maven) {
    plan_maven(project, plan);
  } else {
    plan_gradle(project, plan);
  }
  if (project.tests().empty()) plan.test.clear();
  const auto output = in_folder(plan.app.folder, is_maven ? "target" : "build/libs");
  const auto* extension = contains(project.text("pom.xml"), "<packaging>war") ? "war" : "jar";
  plan.launches.push_back(
      {fmt::format("java -jar {}/*.{} --server.address=127.0.0.1 --server.port=$PORT",
                   file_argument(plan, output), extension)});
  plan.start_timeout_s = spring_start_timeout_s;
  move_datasource(project, plan);
}

}  // namespace rook::survey
