#include "descriptions.h"

#include <algorithm>
#include <fstream>
#include <set>

#include "reading/codebase.h"
#include "reading/file_kind.h"
#include "reading/words.h"
#include "rook/support/encoding.h"
#include "rook/support/interrupt.h"
#include "rook/support/text.h"

namespace rook::survey {
namespace {

constexpr std::size_t max_files_examined = 2000;
constexpr std::size_t max_descriptions = 50;
constexpr std::size_t max_served_paths = 12;
// With sorted keys the version comes late, so a promising file is read further than any other.
constexpr std::size_t glance_bytes = 16 << 10;
constexpr std::size_t max_description_bytes = 16 << 20;

struct Description {
  std::string name;
  std::size_t operations = 0;
  std::set<std::string> references;
};

std::string read_start(const std::filesystem::path& path, std::size_t bytes) {
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  std::string text(error ? 0 : std::min<std::size_t>(bytes, size), '\0');
  std::ifstream stream(path, std::ios::binary);
  stream.read(text.data(), static_cast<std::streamsize>(text.size()));
  text.resize(stream.gcount());
  return to_valid_utf8(decode_text(std::move(text)));
}

bool has_telling_name(const std::string& name) {
  static const Pattern telling(R"((?i)api|swagger|spec|schema|oas)");
  return telling.occurs_in(name);
}

std::optional<Description> examine(const Survey& survey, const std::string& name) {
  static const Pattern promising(R"(\b(openapi|swagger|components|definitions|basePath)["']?\s*:)");
  static const Pattern version(
      R"((?m)(^[^\s#]{0,3}|[{,]\s*)["']?(openapi["']?\s*:\s*["']?3\.\d|swagger["']?\s*:\s*["']?2\.0))");
  static const Pattern paths(R"((?m)(^["']?|")paths["']?\s*:)");
  static const Pattern operation(R"(\b(get|post|put|patch|delete)["']?\s*:)");
  static const Pattern reference(R"(\$ref["']?\s*:\s*["']?([^#"'\s]+))");
  if (!promising.occurs_in(read_start(survey.repo / name, glance_bytes))) return std::nullopt;
  const auto text = read_start(survey.repo / name, max_description_bytes);
  if (!version.occurs_in(text) || !paths.occurs_in(text)) return std::nullopt;
  Description description{name, operation.find_all(text).size()};
  for (const auto& match : reference.find_all(text)) {
    description.references.insert(in_folder(folder_of(name), match[1]));
  }
  return description;
}

struct Library {
  Pattern sign;
  std::vector<std::string> paths;
};

const std::vector<Library>& libraries() {
  static const std::vector<Library> known{
      {Pattern(R"(\b(FastAPI|APIFlask|connexion|flask_smorest|huma)\b)"), {"/openapi.json"}},
      {Pattern("flask_openapi3"), {"/openapi/openapi.json"}},
      {Pattern("flask_rest(x|plus)"), {"/swagger.json", "/api/swagger.json"}},
      {Pattern("flasgger"), {"/apispec_1.json"}},
      {Pattern("drf_yasg"), {"/swagger.json", "/swagger/?format=openapi"}},
      {Pattern("NinjaAPI"), {"/api/openapi.json"}},
      {Pattern("Litestar"), {"/schema/openapi.json"}},
      {Pattern("fastify[/-]swagger"), {"/documentation/json"}},
      {Pattern("@nestjs/swagger"), {"/api-json"}},
      {Pattern("swaggo/"), {"/swagger/doc.json"}},
      {Pattern("springdoc"), {"/v3/api-docs"}},
      {Pattern("springfox"), {"/v2/api-docs", "/v3/api-docs"}}};
  return known;
}

void add_configured_paths(const SourceFile& file, std::vector<std::string>& paths) {
  static const std::vector<std::pair<Pattern, std::string>> settings{
      {Pattern(R"(openapi_url\s*=\s*["'](/[^"'{]+))"), ""},
      {Pattern(R"(routePrefix: ?["'](/[\w/-]*\w))"), "/json"},
      {Pattern(R"(SwaggerModule\.setup\(\s*["']([\w/-]+))"), "-json"},
      {Pattern(R"(api-docs(?:\.|:\s+)path ?[=:] ?["']?(/[\w/.-]+))"), ""},
      {Pattern(R"(path\(\s*["']([\w/.-]+)["'],\s*(?:Spectacular\w*APIView|get_schema_view))"), ""},
      {Pattern(
           R"(["'`](?:GET )?(/[\w/.-]*(?:openapi|swagger|api-docs)[\w.-]*\.(?:json|ya?ml))["'`])"),
       ""}};
  for (const auto& [pattern, suffix] : settings) {
    for (const auto& match : pattern.find_all(file.text)) {
      add_once(paths, (match[1].starts_with('/') ? "" : "/") + match[1] + suffix);
    }
  }
}

// FastAPI's `openapi_url=f"{settings.API_PREFIX}/openapi.json"`.
void add_computed_paths(const Codebase& codebase, std::vector<std::string>& paths) {
  static const Pattern app(R"(\bFastAPI\()");
  for (const auto& code : codebase.files()) {
    for (const auto& call : code.calls(app)) {
      const auto path = codebase.evaluate(code, code.named(call.arguments, "openapi_url"));
      if (path && path->starts_with('/')) add_once(paths, *path);
    }
  }
}

}  // namespace

std::vector<std::string> find_description_files(const Survey& survey,
                                                const std::string& app_folder) {
  static const Pattern document(R"(\.(json|ya?ml)$)");
  static const Pattern sample(R"((^|/)(tests?|testdata|__tests__)/)");
  std::vector<std::string> names;
  std::ranges::copy_if(survey.names, std::back_inserter(names), [](const std::string& name) {
    return document.occurs_in(name) && !sample.occurs_in(name);
  });
  std::ranges::stable_partition(names, has_telling_name);
  names.resize(std::min(names.size(), max_files_examined));

  std::vector<Description> found;
  std::set<std::string> parts;
  for (const auto& name : names) {
    throw_if_interrupted();
    auto description = examine(survey, name);
    if (!description) continue;
    description->references.erase(name);
    parts.insert(description->references.begin(), description->references.end());
    found.push_back(std::move(*description));
    if (found.size() == max_descriptions) break;
  }
  std::ranges::stable_sort(found, std::greater{}, [&](const Description& description) {
    return std::tuple(!parts.contains(description.name), is_within(description.name, app_folder),
                      description.operations + description.references.size());
  });
  names.clear();
  std::ranges::transform(found, std::back_inserter(names), &Description::name);
  return names;
}

std::vector<std::string> find_served_descriptions(const Survey& survey, const Codebase& codebase) {
  static const Pattern telling_route(R"((?i)/(openapi|swagger|api-?docs|spec)[\w.]*/?$)");
  std::vector<std::string> paths;
  add_computed_paths(codebase, paths);
  std::vector<std::string> defaults;
  for (const auto* files : {&survey.manifests, &survey.sources}) {
    for (const auto& file : *files) {
      if (paths.size() < max_served_paths) add_configured_paths(file, paths);
      for (const auto& library : libraries()) {
        if (!library.sign.occurs_in(file.text)) continue;
        for (const auto& path : library.paths) {
          add_once(defaults, path);
        }
      }
    }
  }
  // A route knows its router's prefix, which the same path in the source does not show.
  for (const auto& route : survey.routes) {
    if (route.method != "GET" || contains(route.path, "{")) continue;
    const auto ends_route = [&](const std::string& path) { return route.path.ends_with(path); };
    if (telling_route.occurs_in(route.path) || std::ranges::any_of(paths, ends_route)) {
      std::erase_if(paths, ends_route);
      paths.push_back(route.path);
    }
  }
  for (const auto& path : defaults) {
    add_once(paths, path);
  }
  paths.resize(std::min(paths.size(), max_served_paths));
  return paths;
}

}  // namespace rook::survey
