#include "rook/engine/identifying_fields.h"

#include <algorithm>

namespace rook::engine {
namespace {

std::vector<expr::Reference> references_of(const model::Reader& reader) {
  std::vector<expr::Reference> references;
  const auto add = [&](const std::vector<expr::Reference>& more) {
    references.insert(references.end(), more.begin(), more.end());
  };
  for (const model::ReaderRequest& part : reader.requests) {
    add(part.request.references());
    if (part.select) add(part.select->references());
    if (!part.fields) continue;
    for (const auto& [name, expression] : *part.fields) {
      add(expression.references());
    }
  }
  return references;
}

}  // namespace

std::vector<std::string> identifying_fields(const model::Reader& reader,
                                            std::vector<std::string> captured) {
  const auto references = references_of(reader);
  std::erase_if(captured, [&](const std::string& field) {
    return std::ranges::none_of(references, [&](const expr::Reference& reference) {
      const auto& path = reference.path;
      return path[0] == reader.name && (path.size() == 1 || path[1] == field);
    });
  });
  return captured;
}

}  // namespace rook::engine
