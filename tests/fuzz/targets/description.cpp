#include "rook/openapi/description.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "rook/model/document.h"
#include "rook/value/json.h"
#include "source_text.h"

namespace rook::fuzz {
namespace {

using openapi::Description;

std::optional<Description> try_describe(const SourceFile& file) {
  try {
    return openapi::parse_description(file);
  } catch (const Error&) {
    return std::nullopt;
  }
}

void check_promises(const Description& description) {
  const auto has_schema = [](const auto& each) { return each.schema != nullptr; };
  require(!description.operations.empty(), "a description has an operation");
  for (const openapi::Schema& schema : *description.schemas) {
    require(std::ranges::all_of(schema.properties, has_schema), "a property has a schema");
    require(std::ranges::count(schema.alternatives, nullptr) == 0, "an alternative is a schema");
  }
  for (const openapi::Operation& operation : description.operations) {
    require(operation.path.starts_with('/'), "a path begins with a slash");
    require(std::ranges::all_of(operation.parameters, has_schema), "a parameter has a schema");
  }
}

std::string outline(const Description& description) {
  std::string text = description.base_path + "\n";
  for (const openapi::Operation& operation : description.operations) {
    text += fmt::format("{} {} {} {} {}\n", operation.method, operation.path,
                        operation.parameters.size(), operation.body.has_value(),
                        operation.responses.size());
  }
  return text;
}

}  // namespace

void try_description(std::string_view input) {
  const auto description = try_describe({"api.yaml", std::string(input)});
  if (!description) return;
  check_promises(*description);

  const auto file = try_decode("api.yaml", input);
  if (!file) return;
  const auto from_json = try_describe({"api.json", to_json(model::read_document(*file).root)});
  require(from_json && outline(*from_json) == outline(*description),
          "a description says the same as YAML and as JSON");
}

}  // namespace rook::fuzz
