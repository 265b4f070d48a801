#include <fmt/format.h>

#include <set>

#include "roles/citation.h"
#include "rook/repair/roles.h"

namespace rook::repair {
namespace {

const survey::Route* find_handler(const model::Request& request, const model::Model& model,
                                  const survey::Survey& survey) {
  const std::string& target = request.target.source();
  const std::string path = target.substr(0, target.find('?'));
  const survey::Route* route = survey.find_route(request.method, model.app.base_path + path);
  return route != nullptr ? route : survey.find_route(request.method, path);
}

}  // namespace

Diagnosis point_at_handlers(const evidence::Counterexample& counterexample,
                            const model::Model& model, const survey::Survey& survey,
                            const Secrets& secrets) {
  Diagnosis diagnosis;
  std::set<const survey::Route*> cited;
  for (std::size_t number = counterexample.steps.size(); number > 0; --number) {
    for (const model::Call& call : counterexample.steps[number - 1].calls) {
      const model::Action* action = model.find_action(call.action);
      const survey::Route* route =
          action != nullptr ? find_handler(action->request, model, survey) : nullptr;
      if (route == nullptr || !cited.insert(route).second) continue;
      const Citation citation{
          .file = route->file,
          .first_line = route->first_line,
          .last_line = std::max(route->first_line, route->last_line),
          .remark = fmt::format("handles step {}, {} {}", number, route->method, route->path)};
      const SourceFile* file = survey.find_file(route->file);
      diagnosis.lines.push_back(file != nullptr ? with_excerpt(citation, file->text, secrets)
                                                : citation);
    }
  }
  return diagnosis;
}

}  // namespace rook::repair
