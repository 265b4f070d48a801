#include <fmt/format.h>
#include <re2/re2.h>

#include <set>

#include "roles/citation.h"
#include "rook/repair/roles.h"

namespace rook::repair {
namespace {

// For routes that the Scout cannot read: the first line that names the path's last fixed part.
std::optional<Citation> find_mention(const std::string& path, const survey::Survey& survey) {
  static const RE2 last_fixed_part(R"(/([\w-]+)(?:/\{\{[^}]*\}\})*/?$)");
  std::string part;
  if (!RE2::PartialMatch(path, last_fixed_part, &part)) return std::nullopt;
  const RE2 mention(fmt::format(R"((["'/]{}["'/$]))", RE2::QuoteMeta(part)));
  for (const SourceFile& file : survey.sources) {
    re2::StringPiece found;
    if (!RE2::PartialMatch(file.text, mention, &found)) continue;
    const int line =
        file.position_at(static_cast<std::size_t>(found.data() - file.text.data())).line;
    return Citation{file.name, line, line, "may handle"};
  }
  return std::nullopt;
}

std::optional<Citation> find_handler(const model::Request& request, std::size_t step,
                                     const model::Model& model, const survey::Survey& survey) {
  const std::string& target = request.target.source();
  const std::string path = target.substr(0, target.find('?'));
  const survey::Route* route =
      survey.find_route(request.method, model.app.base_path.source() + path);
  if (route == nullptr) route = survey.find_route(request.method, path);
  std::optional<Citation> citation =
      route != nullptr ? Citation{route->file, route->first_line,
                                  std::max(route->first_line, route->last_line), "handles"}
                       : find_mention(path, survey);
  if (citation) {
    citation->remark +=
        fmt::format(" step {}, {} {}", step, request.method, route != nullptr ? route->path : path);
  }
  return citation;
}

}  // namespace

Diagnosis point_at_handlers(const evidence::Counterexample& counterexample,
                            const model::Model& model, const survey::Survey& survey,
                            const Secrets& secrets) {
  Diagnosis diagnosis;
  std::set<std::pair<std::string, int>> cited;
  for (std::size_t number = counterexample.steps.size(); number > 0; --number) {
    for (const model::Call& call : counterexample.steps[number - 1].calls) {
      const model::Action* action = model.find_action(call.action);
      if (action == nullptr) continue;
      const auto citation = find_handler(action->request, number, model, survey);
      if (!citation || !cited.emplace(citation->file, citation->first_line).second) continue;
      const SourceFile* file = survey.find_file(citation->file);
      diagnosis.lines.push_back(file != nullptr ? with_excerpt(*citation, file->text, secrets)
                                                : *citation);
    }
  }
  return diagnosis;
}

}  // namespace rook::repair
