#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "documents.h"
#include "operations.h"
#include "paths.h"
#include "rook/openapi/description.h"
#include "rook/support/encoding.h"
#include "rook/support/files.h"
#include "rook/support/text.h"
#include "schemas.h"
#include "security.h"

namespace rook::openapi {
namespace {

constexpr auto methods = std::to_array<std::string_view>(
    {"GET", "PUT", "POST", "DELETE", "OPTIONS", "HEAD", "PATCH", "TRACE"});

void check_version(Documents& documents, const std::string& name) {
  const auto root = documents.main();
  const auto* key = root["openapi"] ? "openapi" : "swagger";
  const auto version = root[key].text();
  if (version.starts_with('2') || version.starts_with('3')) return;
  if (!root["paths"].is_map()) {
    throw Error(fmt::format("{} is not an API description that rook can read", name),
                "It reads Swagger 2.0 and OpenAPI 3.0 and 3.1, as JSON or YAML: a map with "
                "'openapi' or 'swagger', and 'paths'.");
  }
  documents.warn(root, key, "it names no version that rook knows, and is read as OpenAPI 3");
}

// Returns the base path of each operation that it adds.
std::vector<std::string> read_paths(Documents& documents, Description& description) {
  SchemaReader schemas(documents, *description.schemas);
  OperationReader reader(documents, schemas);
  std::vector<std::string> bases;
  const auto paths = documents.resolve(documents.main()["paths"]);
  for (const auto& [key, written] : paths.entries()) {
    if (key.starts_with("x-")) continue;
    const auto item = documents.resolve(written);
    if (item && !item.is_map()) {
      documents.warn(paths, key, fmt::format("the path '{}' is no map, and is left out", key));
    }
    for (const auto& [word, entry] : item.entries()) {
      const auto method = upper_ascii(word);
      if (std::ranges::count(methods, method) == 0) continue;
      const auto node = documents.resolve(entry);
      if (!node.is_map()) {
        documents.warn(item, key, fmt::format("{} {} is no map, and is left out", method, key));
        continue;
      }
      description.operations.push_back(reader.read(method, normal_path(key), item, node));
      const auto shared = base_path_of(item).value_or(description.base_path);
      bases.push_back(base_path_of(node).value_or(shared));
    }
  }
  return bases;
}

// Where operations differ in their base path, or it has a placeholder, each gets its own.
void settle_base_path(Description& description, const std::vector<std::string>& bases) {
  const auto& first = bases.front();
  const auto is_first = [&](const std::string& base) { return base == first; };
  if (std::ranges::all_of(bases, is_first) && placeholders_in(first).empty()) {
    description.base_path = first;
    return;
  }
  description.base_path.clear();
  const auto* unknown = &description.schemas->emplace_back();
  for (std::size_t index = 0; index < bases.size(); ++index) {
    auto& operation = description.operations[index];
    operation.path.insert(0, bases[index]);
    for (const auto& name : placeholders_in(bases[index]))
      operation.parameters.push_back({name, Parameter::Place::path, true, {}, unknown});
  }
}

Description describe(Documents& documents) {
  const auto root = documents.main();
  const auto& name = root.document().source.name;
  check_version(documents, name);
  Description description{.source = name,
                          .title = root["info"]["title"].text(),
                          .summary = root["info"]["description"].text(),
                          .base_path = base_path_of(root).value_or(""),
                          .security_schemes = read_security_schemes(documents),
                          .schemas = std::make_shared<std::deque<Schema>>()};
  const auto bases = read_paths(documents, description);
  description.warnings = documents.warnings();
  if (description.operations.empty()) {
    throw Error(fmt::format("{} describes no operations", name),
                description.warnings.empty()
                    ? "Each goes under 'paths', as in '/orders: {post: {...}}'."
                    : fmt::to_string(fmt::join(description.warnings, "\n")));
  }
  settle_base_path(description, bases);
  return description;
}

}  // namespace

Description read_description(const std::filesystem::path& file, const std::filesystem::path& root) {
  auto source = read_source(file, max_document_bytes);
  std::error_code error;
  const auto path = std::filesystem::weakly_canonical(std::filesystem::absolute(file), error);
  const auto folder = std::filesystem::weakly_canonical(root.empty() ? "." : root, error);
  const auto relative = path.lexically_relative(folder);
  if (!relative.empty() && *relative.begin() != "..") source.name = relative.string();
  Documents documents(std::move(source), path, folder);
  return describe(documents);
}

Description parse_description(const SourceFile& served) {
  Documents documents({served.name, to_valid_utf8(decode_text(served.text))}, {}, {});
  return describe(documents);
}

}  // namespace rook::openapi
