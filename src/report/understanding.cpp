#include "rook/report/understanding.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "layout.h"
#include "rook/support/text.h"

namespace rook::report {
namespace {

using Kind = mapper::OperationUse::Kind;

std::string some_of(const std::vector<std::string>& names) {
  constexpr std::size_t most_named = 4;
  const auto shown = std::min(names.size(), most_named);
  std::string text =
      fmt::format("{}", fmt::join(names.begin(), names.begin() + static_cast<int>(shown), ", "));
  return names.size() > shown ? fmt::format("{} and {} more", text, names.size() - shown) : text;
}

std::vector<std::string> names_of(const std::vector<SourceFile>& files) {
  std::vector<std::string> names;
  std::ranges::transform(files, std::back_inserter(names), &SourceFile::name);
  return names;
}

Row row_of(const mapper::OperationUse& use) {
  constexpr std::array kinds{"action", "reader", "set-up", "left out"};
  const bool is_used = use.kind != Kind::left_out && use.reason.empty();
  const char* joint = use.name.empty() || use.reason.empty() ? "" : ": ";
  return {{kinds[static_cast<std::size_t>(use.kind)], is_used ? Tone::faint : Tone::warning},
          {fmt::format("{} {}", use.method, shorten(use.path, 60))},
          {use.name + joint + use.reason, is_used ? Tone::plain : Tone::warning}};
}

}  // namespace

std::string render_survey(const survey::Survey& survey, const Style& style) {
  std::vector<std::string> route_files;
  for (const survey::Route& route : survey.routes) {
    if (std::ranges::count(route_files, route.file) == 0) route_files.push_back(route.file);
  }
  const char* joint = survey.language.empty() || survey.framework.empty() ? "" : ", ";
  std::vector<Row> rows;
  const auto add = [&](const char* label, const std::string& value) {
    if (!value.empty()) rows.push_back({{label, Tone::faint}, {value}});
  };
  add("written in", survey.language + joint + survey.framework);
  add("entry point", survey.entry_point);
  add("routes in", some_of(route_files));
  add("description", some_of(survey.description_files));
  add("tests", some_of(names_of(survey.tests)));
  return rows.empty() ? "" : style(Tone::strong, "The repo") + "\n" + render_table(rows, style);
}

std::string render_mapping(const pipeline::Mapped& mapped, const Style& style) {
  // Beyond this, only what needs the user's attention is listed; the rest is in the model.
  constexpr std::size_t most_listed = 60;
  const auto& uses = mapped.mapping.operations;
  const auto count = [&](Kind kind) {
    return static_cast<std::size_t>(std::ranges::count(uses, kind, &mapper::OperationUse::kind));
  };
  std::vector<Row> rows;
  for (const mapper::OperationUse& use : uses) {
    if (uses.size() <= most_listed || !use.reason.empty()) rows.push_back(row_of(use));
  }
  const std::string title = fmt::format(
      "Mapped {} of {} from {}: {}, {}, {} for set-up",
      with_thousands(uses.size() - count(Kind::left_out)), counted(uses.size(), "operation"),
      mapped.source.empty() ? "the source" : mapped.source, counted(count(Kind::action), "action"),
      counted(count(Kind::reader), "reader"), count(Kind::set_up));
  std::string text = fmt::format("\n{}\n{}", style(Tone::strong, title), render_table(rows, style));
  for (const std::string& note : mapped.mapping.notes) {
    text += render_notice(note, style);
  }
  return text;
}

std::string render_notice(const std::string& text, const Style& style) {
  const auto end = std::min(text.find('\n'), text.size());
  return fmt::format("{} {}\n{}", style(Tone::warning, "note:"),
                     style(Tone::plain, text.substr(0, end)),
                     render_paragraph(text.substr(end), Tone::plain, style));
}

}  // namespace rook::report
