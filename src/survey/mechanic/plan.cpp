#include "mechanic/plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "reading/words.h"
#include "rook/support/process.h"
#include "rook/support/text.h"
#include "rook/survey/pattern.h"

namespace rook::survey {
namespace {

using Steps = std::vector<std::string>;

bool uses_virtualenv(const Plan& plan) {
  return plan.app.language == Language::python && !(plan.installs.empty() && plan.packages.empty());
}

std::string activation(const Plan& plan) {
  return uses_virtualenv(plan) ? ". .venv/bin/activate" : "";
}

std::string in_project(const Plan& plan, const Steps& steps) {
  const auto script = join(steps, " && ");
  if (script.empty() || plan.folder.empty()) return model::literal_template(script);
  const auto folder = quote(plan.folder.starts_with('-') ? "./" + plan.folder : plan.folder);
  return model::literal_template(fmt::format("cd {} && {}", folder, script));
}

std::string install_step(const Plan& plan) {
  auto install = plan.installs.empty() ? "" : plan.installs.front();
  if (plan.packages.empty()) return install;
  Steps names;
  std::ranges::transform(plan.packages, std::back_inserter(names), quote);
  const auto packages = join(names, " ");
  if (plan.app.language != Language::python) {
    return join({install, "npm install --no-save " + packages}, " && ");
  }
  if (install.starts_with("pip install") && !contains(install, "&&"))
    return install + " " + packages;
  return join({install, "pip install -q " + packages}, " && ");
}

Steps setup_steps(const Plan& plan) {
  // A virtualenv that was copied from the user's folder still points there.
  return {plan.launches.front().edit, uses_virtualenv(plan) ? "python3 -m venv --clear .venv" : "",
          activation(plan), install_step(plan), plan.build};
}

std::string assignments(const Variables& variables) {
  Steps words;
  for (const auto& [name, value] : variables) {
    words.push_back(fmt::format("{}={}", name, value));
  }
  return join(words, " ");
}

Variables path_variables(const Plan& plan) {
  if (plan.python_path.empty()) return {};
  return {{"PYTHONPATH", quote(join(plan.python_path, ":"))}};
}

// With -u, a restart leaves alone the files that the app has changed.
Steps copy_steps(const Plan& plan) {
  if (!plan.runs_in_copy) return {};
  const bool has_node_modules =
      plan.app.language == Language::javascript && !install_step(plan).empty();
  if (!has_node_modules) return {R"(cp -Ru ./* "$ROOK_DATA_DIR")", R"(cd "$ROOK_DATA_DIR")"};
  return {R"(find ./* -prune ! -name node_modules -exec cp -Ru {} "$ROOK_DATA_DIR" \;)",
          R"(ln -sf "$PWD/node_modules" "$ROOK_DATA_DIR")", R"(cd "$ROOK_DATA_DIR")"};
}

Steps start_steps(const Plan& plan) {
  static const Pattern is_compound(R"([;&|]|\$\{?(?:[^P{]|P[^O]))");
  const auto& launch = plan.launches.front();
  const auto variables = join({assignments(path_variables(plan)), assignments(plan.variables),
                               assignments(launch.variables)},
                              " ");
  Steps steps{activation(plan), join(copy_steps(plan), " && ")};
  // In front of a command, they would reach neither its arguments nor the commands around it.
  if (plan.preparations.empty() && !is_compound.occurs_in(launch.command)) {
    steps.push_back(join({variables, launch.command}, " "));
    return steps;
  }
  if (!variables.empty()) steps.push_back("export " + variables);
  steps.push_back(join(plan.preparations, " && "));
  steps.push_back(launch.command);
  return steps;
}

std::string comment_on(const Plan& plan) {
  auto remarks = plan.remarks;
  remarks.push_back(plan.launches.front().remark);
  if (plan.runs_in_copy) {
    remarks.emplace_back("Each instance runs in a copy, so that it shares no file with another.");
  }
  return printable(join(remarks, "\n"));
}

}  // namespace

bool Plan::sets(const std::string& variable) const {
  const auto is_in = [&](const Variables& list) {
    return std::ranges::count(list, variable, &Variables::value_type::first) > 0;
  };
  return is_in(variables) || is_in(env) || (!launches.empty() && is_in(launches.front().variables));
}

model::DraftApp render(const Plan& plan) {
  model::DraftApp app{.setup = in_project(plan, setup_steps(plan)),
                      .start = in_project(plan, start_steps(plan)),
                      .ready = plan.ready,
                      .start_timeout_s = plan.start_timeout_s,
                      .image = plan.image,
                      .comment = comment_on(plan)};
  if (!plan.test.empty()) {
    const auto test = join({assignments(path_variables(plan)), plan.test}, " ");
    app.test = in_project(plan, {activation(plan), test});
  }
  for (const auto& [name, value] : plan.env) {
    app.env.emplace_back(name, model::literal_template(value));
  }
  return app;
}

std::string quote(const std::string& word) {
  static const Pattern plain(R"(^[\w@%+:,./-]+$)");
  return plain.occurs_in(word) ? word : shell_quote(word);
}

std::string file_argument(const Plan& plan, const std::string& name) {
  const auto relative = relative_to(name, plan.folder);
  return quote(relative.starts_with('-') ? "./" + relative : relative);
}

std::string in_data_folder(const std::string& name) {
  static const Pattern odd(R"([^\w.-])");
  return fmt::format(R"("$ROOK_DATA_DIR{}{}")", name.empty() ? "" : "/",
                     odd.replace_all(name, "_"));
}

std::string only_at_first_start(const std::string& command) {
  return fmt::format("if mkdir {} 2>/dev/null; then {}; fi", in_data_folder(".started"), command);
}

}  // namespace rook::survey
