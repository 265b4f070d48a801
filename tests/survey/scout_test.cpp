#include <algorithm>
#include <catch2/catch.hpp>

#include "repo.h"

namespace rook::test {
namespace {

Lines names_of(const std::vector<SourceFile>& files) {
  Lines names;
  std::ranges::transform(files, std::back_inserter(names), &SourceFile::name);
  return names;
}

TEST_CASE("The Scout reads the minishop example") {
  const auto survey = survey::scout(ROOK_SOURCE_DIR "/examples/minishop", nullptr);
  CHECK(survey.language == "Python");
  CHECK(survey.framework == "FastAPI");
  CHECK(survey.entry_point == "minishop/main.py");
  CHECK(survey.served_descriptions == Lines{"/openapi.json"});
  CHECK(survey.find_file("tests/test_orders.py") != nullptr);
  const auto* refund = survey.find_route("POST", "/orders/{id}/refunds");
  REQUIRE(refund != nullptr);
  CHECK(refund->file == "minishop/orders.py");
}

TEST_CASE("Only the repo's own files are read, those with routes first") {
  const auto survey = survey_of({{".gitignore", "private.py\n"},
                                 {"private.py", ""},
                                 {".env", "KEY=1"},
                                 {"prod.env", "KEY=1"},
                                 {".env.example", "KEY="},
                                 {"node_modules/a/index.js", ""},
                                 {"dist/app.js", ""},
                                 {"py311/pyvenv.cfg", ""},
                                 {"py311/bin/tool.py", ""},
                                 {"rook/regressions/test_cx.py", ""},
                                 {"huge.py", std::string(1 << 20, '\n')},
                                 {"packed.js", std::string(9000, 'x')},
                                 {"README.md", ""},
                                 {"helpers.py", ""},
                                 {"src/vendor/service.py", ""},
                                 {"zoo.py", "@app.get('/a')\ndef a(): ...\n"}});
  CHECK(names_of(survey.sources) == Lines{"zoo.py", "src/vendor/service.py", "helpers.py"});
  CHECK(names_of(survey.manifests) == Lines{".env.example"});
  CHECK(names_of(survey.notes) == Lines{"README.md"});
  CHECK(survey.tests.empty());
  CHECK_FALSE(survey.has_file(".env"));
}

TEST_CASE("Descriptions are known by their content, and the root comes before its parts") {
  const auto survey = survey_of(
      {{"api/a.yaml", "openapi: 3.0.0\npaths:\n  /a: {get: {}, put: {}, post: {}}\n"},
       {"api/root.yml", "openapi: '3.1.0'\npaths:\n  /a: {$ref: './a.yaml#/paths/~1a'}\n"},
       {"contract.json", R"({"definitions":{},"paths":{},"swagger":"2.0"})"},
       {"openapi.json", R"({"generator": "none"})"},
       {"tests/sample.yaml", "openapi: 3.0.0\npaths: {}\n"}});
  CHECK(survey.description_files == Lines{"api/root.yml", "contract.json", "api/a.yaml"});
}

TEST_CASE("Served descriptions are where the source puts them") {
  const auto served = [](const Files& files) { return survey_of(files).served_descriptions; };
  CHECK(served({{"main.py", "V1 = '/v1'\napp = FastAPI(openapi_url=f'{V1}/spec.json')\n"}}) ==
        Lines{"/v1/spec.json", "/openapi.json"});
  CHECK(
      served({{"urls.py", "urlpatterns = [path('api/schema/', SpectacularAPIView.as_view())]"}}) ==
      Lines{"/api/schema/"});
  CHECK(served({{"app.js", "app.use('/v2', api);\napi.get('/openapi.json', send);\n"}}) ==
        Lines{"/v2/openapi.json"});
  CHECK(served({{"pom.xml", "<groupId>org.springdoc</groupId>"},
                {"src/main/java/App.java", "@SpringBootApplication\nclass App {}\n"},
                {"src/main/resources/application.yml", "    context-path: /shop\n"}}) ==
        Lines{"/shop/v3/api-docs"});
}

TEST_CASE("Of what an agent says, the Scout keeps what the files bear out") {
  ScriptedAgent agent({R"({
    "entry_point": "../../etc/passwd", "framework": "Rails", "logic_files": ["rules.rb", "no.rb"],
    "routes": [
      {"method": "POST", "path": "/orders/{id}", "file": "app.rb", "first_line": 1, "last_line": 2},
      {"method": "POST", "path": "/refunds", "file": "app.rb", "first_line": 1, "last_line": 2},
      {"method": "PUT", "path": "/orders", "file": "app.rb", "first_line": 1, "last_line": 99},
      {"method": "GET", "path": "/orders", "file": "no.rb", "first_line": 1, "last_line": 1}]})"});
  const auto survey = survey_of({{"app.rb", "post :orders do\nend\n"}, {"rules.rb", ""}}, &agent);
  CHECK(agent.faults.size() == 4);
  REQUIRE(survey.routes.size() == 1);
  CHECK(survey.routes[0].path == "/orders/{id}");
  CHECK(survey.entry_point.empty());
  CHECK(survey.framework.empty());
  CHECK(names_of(survey.sources) == Lines{"rules.rb", "app.rb"});
}

}  // namespace
}  // namespace rook::test
