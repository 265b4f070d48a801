#include "session/overview.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "commands.h"
#include "layout.h"
#include "rook/evidence/store.h"
#include "rook/model/load.h"
#include "rook/support/text.h"
#include "session/words.h"
#include "terminal.h"

namespace rook::cli {
namespace {

namespace fs = std::filesystem;
using report::Tone;

std::string heading(const report::Style& style, std::string_view title, std::string_view text) {
  return fmt::format("\n{}  {}\n", style(Tone::strong, title), style(Tone::plain, text));
}

std::string render_app(const model::Model& model, const report::Style& style) {
  Words roles;
  for (const model::Role& role : model.roles)
    roles.push_back(role.name);
  const std::string actions = counted(model.actions.size(), "action");
  return heading(
      style, "App",
      roles.empty() ? actions : fmt::format("{}, as {}", actions, fmt::join(roles, ", ")));
}

std::string render_rules(const model::Model& model, const report::Style& style) {
  std::vector<Row> rows;
  for (const model::Rule& rule : model.rules) {
    if (rule.status == model::RuleStatus::rejected) continue;
    const bool is_proposed = rule.status == model::RuleStatus::proposed;
    rows.push_back(
        {style(Tone::accent, rule.id),
         (is_proposed ? style(Tone::warning, "(proposed) ") : "") + style(Tone::plain, rule.text)});
  }
  Words counts;
  for (const auto status :
       {model::RuleStatus::approved, model::RuleStatus::proposed, model::RuleStatus::rejected}) {
    const auto count = std::ranges::count(model.rules, status, &model::Rule::status);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, to_string(status)));
  }
  if (counts.empty()) return heading(style, "Rules", "none yet; `run` proposes some");
  return heading(style, "Rules", fmt::format("{}", fmt::join(counts, ", "))) +
         as_table(rows, terminal_width());
}

void show_model(const report::Style& style) {
  const auto file = model::find_model_in(".");
  if (!file) {
    print(heading(style, "App", "not mapped yet; `run` works it out and proposes its rules"));
    return;
  }
  try {
    const model::Model model = model::load_model(*file, model::Actions::optional);
    print(render_app(model, style) + render_rules(model, style));
  } catch (const Error& error) {
    print(heading(style, "App", "its model cannot be used:"));
    print_error(error);
  }
}

}  // namespace

void show_overview(const std::string& program) {
  const auto style = report::Style::for_descriptor(STDOUT_FILENO);
  std::error_code ignored;
  print(fmt::format("{} in {}\n", style(Tone::strong, "rook " ROOK_VERSION),
                    style(Tone::plain, fs::current_path(ignored).string())));
  show_model(style);
  const std::size_t findings = evidence::Store(".").files().size();
  print(heading(style, "Findings", findings == 0 ? "none yet" : with_thousands(findings)));
  if (findings > 0) run_words(program, {"list"});
}

}  // namespace rook::cli
