#include "reading/file_kind.h"

#include <map>

#include "reading/words.h"
#include "rook/survey/pattern.h"

namespace rook::survey {
namespace {

bool is_test(std::string_view name) {
  static const Pattern test(
      R"((^|/)(tests?|__tests__|__mocks__|e2e|testdata|cypress)/|(^|/)(test_[^/]*|tests|conftest)\.py$)"
      R"(|[._-](test|spec)\.\w+$|Tests?\.(java|kt|cs|php)$|(^|/)test\.[cm]?[jt]s$)");
  return test.occurs_in(name);
}

bool is_manifest(std::string_view name) {
  static const Pattern manifest(
      R"((^|/)(package\.json|tsconfig\.json|\.nvmrc|\.node-version|pyproject\.toml|setup\.(py|cfg))"
      R"(|Pipfile|\.python-version|alembic\.ini|[\w.-]*requirements[\w.-]*\.txt|requirements/[^/]+\.txt)"
      R"(|go\.mod|pom\.xml|(build|settings)\.gradle(\.kts)?|application[\w-]*\.(properties|ya?ml))"
      R"(|Procfile|Dockerfile|Containerfile|schema\.prisma)"
      R"(|\.?env[._-](example|sample|template|dist)|(example|sample)\.env)$)");
  return manifest.occurs_in(name);
}

bool is_note(std::string_view name) {
  static const Pattern note(
      R"((?i)(^|/)(readme(\.(md|rst|txt|adoc))?|(docker-)?compose[\w.-]*\.ya?ml|db\.json)$)"
      R"(|(^|/)docs?/[^/]+\.md$|\.(sql|http)$|(seed|fixture|initial_data)[^.]*\.(json|ya?ml|csv)$)");
  return note.occurs_in(name);
}

}  // namespace

std::string_view language_name(std::string_view name) {
  static const std::map<std::string, std::string_view> by_extension{{"py", "Python"},
                                                                    {"js", "JavaScript"},
                                                                    {"mjs", "JavaScript"},
                                                                    {"cjs", "JavaScript"},
                                                                    {"ts", "TypeScript"},
                                                                    {"mts", "TypeScript"},
                                                                    {"cts", "TypeScript"},
                                                                    {"go", "Go"},
                                                                    {"java", "Java"},
                                                                    {"kt", "Kotlin"},
                                                                    {"rb", "Ruby"},
                                                                    {"php", "PHP"},
                                                                    {"rs", "Rust"},
                                                                    {"cs", "C#"},
                                                                    {"ex", "Elixir"},
                                                                    {"scala", "Scala"},
                                                                    {"cpp", "C++"},
                                                                    {"cc", "C++"},
                                                                    {"c", "C"},
                                                                    {"pl", "Perl"}};
  // Express's generator gives its entry point no extension.
  if (name == "bin/www" || name.ends_with("/bin/www")) return "JavaScript";
  const auto found = by_extension.find(last_member(name));
  return found == by_extension.end() || !contains(name, ".") ? "" : found->second;
}

Language language_of(std::string_view name) {
  const auto language = language_name(name);
  if (language == "Python") return Language::python;
  if (language == "JavaScript" || language == "TypeScript") return Language::javascript;
  if (language == "Go") return Language::go;
  if (language == "Java" || language == "Kotlin") return Language::java;
  return Language::other;
}

FileKind kind_of(std::string_view name) {
  const bool is_code = !language_name(name).empty();
  if (is_test(name)) return is_code ? FileKind::test : FileKind::other;
  if (is_manifest(name)) return FileKind::manifest;
  if (is_code) return FileKind::source;
  return is_note(name) ? FileKind::note : FileKind::other;
}

bool is_foreign(std::string_view name) {
  static const Pattern folder(
      R"(^rook/|(^|/)(node_modules|bower_components|site-packages|__pycache__|venv|\.[^/]+)/)");
  // Inside a source tree these are ordinary words: a shop has vendors.
  static const Pattern output(R"((?:^|/)(vendor|third_party|dist|build|target|coverage|htmlcov)/)");
  static const Pattern source_tree(R"((^|/)(src|app|apps|internal|pkg|api|routes)(/|$))");
  static const Pattern generated(R"(\.(min|bundle)\.js$|\.d\.ts$|\.pb\.go$|_pb2\.py$)");
  static const Pattern secrets(R"((^|/)\.env($|\.)|\.env$)");
  if (folder.occurs_in(name) || generated.occurs_in(name)) return true;
  if (secrets.occurs_in(name)) return !is_manifest(name);
  const auto match = output.find(name);
  return match &&
         (match->groups[1] == "dist" || !source_tree.occurs_in(name.substr(0, match->begin)));
}

bool is_peripheral(std::string_view name) {
  static const Pattern peripheral(
      R"((^|/)(examples?|samples?|demos?|docs?|scripts|tools|bench(marks?)?|mocks?|fixtures)"
      R"(|migrations|static|public|assets)/)");
  // Java's folders spell a package's name, which is often com.example.demo.
  return peripheral.occurs_in(name.substr(0, name.find("src/main/")));
}

}  // namespace rook::survey
