#include "rook/survey/mechanic.h"

#include <catch2/catch.hpp>

#include "repo.h"

namespace rook::test {
namespace {

using Catch::Contains;
using Catch::EndsWith;
using Env = model::Named<std::string>;

constexpr const char* fastapi_app = "from fastapi import FastAPI\napp = FastAPI()\n";
constexpr const char* node_app = "require('http').createServer(f).listen(process.env.PORT);\n";

model::DraftApp guess(const Files& files) {
  return survey::guess_app(survey_of(files));
}

template <typename Work>
std::string refusal_of(Work work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what() + ("\n" + error.hint());
  }
  return "no refusal";
}

using app::StartError;

StartError failed(StartError::Cause cause, const std::string& log = "") {
  return {cause, Error("it failed", log)};
}

StartError crash(const std::string& log) {
  return {StartError::Cause::exited, Error("the app exited with code 1 before it was ready", log)};
}

// Fails with each of its errors in turn, and then lets the app come up.
struct Trial {
  Trial(const Files& files, std::vector<StartError> errors) : failures(std::move(errors)) {
    for (const auto& [name, text] : files) {
      write_file(repo / name, text);
    }
  }

  model::DraftApp prove(agent::Agent* agent = nullptr) {
    const survey::Garage garage{
        .start = [this](const model::DraftApp& app) -> std::optional<StartError> {
          tried.push_back(app);
          if (tried.size() > failures.size()) return std::nullopt;
          return failures[tried.size() - 1];
        },
        .status_of =
            [this](const std::string& path) {
              return std::ranges::count(paths, path) > 0 ? 200 : 404;
            },
        .notice = [](const std::string&) {}};
    return survey::prove_app(survey::scout(repo.path(), nullptr), garage, agent);
  }

  TempDir repo;
  std::vector<StartError> failures;
  Lines paths;
  std::vector<model::DraftApp> tried;
};

TEST_CASE("The examples start as their authors start them") {
  const auto minishop =
      survey::guess_app(survey::scout(ROOK_SOURCE_DIR "/examples/minishop", nullptr));
  CHECK_THAT(minishop.setup, EndsWith("pip install -q -r requirements.txt"));
  CHECK_THAT(minishop.start, Contains("uvicorn minishop.main:app --port $PORT"));
  CHECK_THAT(minishop.test, EndsWith("pytest -q"));
  CHECK(minishop.ready == "/health");
  CHECK(minishop.openapi == "/openapi.json");
  CHECK(survey::guess_app(survey::scout(ROOK_SOURCE_DIR "/examples/roombook", nullptr)) ==
        model::DraftApp{.start = R"(ROOMBOOK_DATA="$ROOK_DATA_DIR" node src/main.js)",
                        .ready = "/",
                        .test = "npm test",
                        .image = "node:22"});
}

TEST_CASE("Python packages come from the list or lock file that the repo has") {
  const auto [name, text, install] = GENERATE(table<std::string, std::string, std::string>(
      {{"README.md", "", "pip install -q fastapi uvicorn"},
       {"requirements.txt", "fastapi\nuvicorn[standard]\n", "pip install -q -r requirements.txt"},
       {"requirements.txt", "fastapi\n# uvicorn\n", "-r requirements.txt uvicorn"},
       {"pyproject.toml", "dependencies = [\"uvicorn\"]\n", "pip install -q -e ."},
       {"pyproject.toml", "[tool.poetry.dependencies]\nuvicorn = \"*\"\n",
        "poetry install -n --no-root"},
       {"uv.lock", "", "uv sync -q --frozen --inexact && pip install -q uvicorn"},
       {"Pipfile", "uvicorn = \"*\"\n", "pipenv install --dev"}}));
  CHECK_THAT(guess({{"main.py", fastapi_app}, {name, text}}).setup, EndsWith(install));
}

TEST_CASE("A Python app is imported from where its own imports start") {
  CHECK_THAT(guess({{"app/main.py", std::string("from app.db import x\n") + fastapi_app}}).start,
             Contains("activate && python3 -m uvicorn app.main:app"));
  CHECK_THAT(guess({{"app/main.py", std::string("import db\n") + fastapi_app}}).start,
             Contains("PYTHONPATH=app python3 -m uvicorn main:app"));
  const Files factory{{"shop/__init__.py", "def make(config):\n    return Flask(__name__)\n"}};
  CHECK_THAT(guess(factory).start, Contains("FLASK_APP='shop:make()' python3 -m flask run"));
  auto with_caller = factory;
  with_caller["wsgi.py"] = "from shop import make\napplication = make('dev')\n";
  CHECK_THAT(guess(with_caller).start, Contains("FLASK_APP=wsgi:application "));
}

TEST_CASE("Data goes to the instance's own folder") {
  const auto start_with = [](const std::string& code, Files files = {}) {
    files["main.py"] = fastapi_app + code;
    return guess(files).start;
  };
  CHECK_THAT(
      start_with("os.getenv('DATABASE_URL', 'sqlite+aiosqlite:///./a.db')", {{"alembic.ini", ""}}),
      Contains(R"(export DATABASE_URL=sqlite+aiosqlite:///"$ROOK_DATA_DIR/app.db" && )"
               "python3 -m alembic upgrade head && "));
  CHECK_THAT(start_with("connect(os.environ.get('SHOP_DB') or 'shop.db')"),
             Contains(R"(SHOP_DB="$ROOK_DATA_DIR/shop.db")"));
  CHECK_THAT(start_with("create_engine('sqlite:///shop.db')"), Contains("cp -Ru"));
  CHECK_THAT(start_with("os.getenv('DATA_FILE', 'db.json')", {{"db.json", "{}"}}),
             Contains("cp -Ru"));
  CHECK_THAT(start_with("create_engine('sqlite:///:memory:')"), !Contains("ROOK_DATA_DIR"));
  CHECK_THAT(start_with("connect(os.environ['ROOK_DATA_DIR'] + '/a.db')"), !Contains("cp -Ru"));
  CHECK_THAT(start_with("connect('a.db')", {{"init_db.py", ""}}),
             Contains("then python3 init_db.py; fi"));
}

TEST_CASE("An example's plain values are used, but none that leads to another service") {
  const auto app = guess(
      {{"app.js",
        node_app + std::string("f(process.env.JWT_SECRET, process.env.CURRENCY, "
                               "process.env.PAY_KEY, process.env.HOOK, process.env.TAX ?? 1);")},
       {".env.example",
        "CURRENCY='E{{R' # Or USD.\nPAY_KEY=k\nHOOK=https://example.com\nTAX=2\n"}});
  REQUIRE(app.env.size() == 2);
  CHECK(app.env[0].first == "JWT_SECRET");
  CHECK(app.env[1] == Env::value_type{"CURRENCY", "E{{ '{{' }}R"});
}

TEST_CASE("Node apps are installed from their lock file, and run without a watcher") {
  const auto app = guess({{"server/package.json", R"({"scripts": {"start": "nodemon app.js"},
                             "dependencies": {"express": "4"}, "engines": {"node": "^20.1"}})"},
                          {"server/pnpm-lock.yaml", ""},
                          {"server/app.js", "app.get('/a', f);\napp.listen(process.env.API_PORT);"},
                          {"web/package.json", R"({"dependencies": {"react": "19"}})"}});
  CHECK(app.setup == "cd server && npx -y pnpm install --frozen-lockfile");
  CHECK(app.start == "cd server && API_PORT=$PORT node app.js");
  CHECK(app.image == "node:20");
}

TEST_CASE("Go apps are built once, and told their port in their own way") {
  const auto app = guess({{"go.mod", "module shop\ngo 1.22.1\n"},
                          {"cmd/migrate/main.go", "func main() {}\n"},
                          {"cmd/shop/main.go",
                           "func main() {\n\ta := flag.String(\"addr\", \":80\", \"\")\n"
                           "\thttp.ListenAndServe(*a, nil)\n}\n"}});
  CHECK(app.setup == "go build -buildvcs=false -o app.bin ./cmd/shop");
  CHECK(app.start == "./app.bin -addr 127.0.0.1:$PORT");
  CHECK(app.image == "golang:1.22");
}

TEST_CASE("A Spring Boot module is built from the top, with a database file of its own") {
  const auto app = guess({{"settings.gradle", ""},
                          {"gradlew", ""},
                          {"api/build.gradle", "languageVersion = JavaLanguageVersion.of(21)"},
                          {"api/src/main/java/App.java", "@SpringBootApplication\nclass App {}\n"},
                          {"api/src/main/resources/application.properties",
                           "spring.datasource.url=jdbc:h2:file:./a\n"}});
  CHECK(app.setup == "sh gradlew -q --no-daemon bootJar");
  CHECK_THAT(app.start,
             Catch::StartsWith(R"(SPRING_DATASOURCE_URL=jdbc:h2:file:"$ROOK_DATA_DIR/app" )"
                               "java -jar api/build/libs/*.jar"));
  CHECK(app.image == "gradle:jdk21");
}

TEST_CASE("A deployment's command is moved to the instance's port") {
  CHECK_THAT(guess({{"requirements.txt", "gunicorn\n"},
                    {"Dockerfile",
                     "FROM python\nEXPOSE 80\nCMD gunicorn -w 4 \\\n -b 0.0.0.0:80 shop:app\n"}})
                 .start,
             EndsWith("activate && gunicorn -b 127.0.0.1:$PORT shop:app"));
  CHECK(guess({{"Procfile", "release: ./migrate\nweb: ./serve -p 5000\n"}}).start ==
        "./migrate && ./serve -p $PORT");
}

TEST_CASE("No app, several apps and a database server each come with lines to write") {
  const auto [files, words] = GENERATE(table<Files, std::string>(
      {{{{"tool.py", "if __name__ == '__main__':\n    main()\n"}}, "found no HTTP app"},
       {{{"a/main.py", fastapi_app}, {"b/main.py", fastapi_app}}, "found 2 apps"},
       {{{"app.js", node_app + std::string("require('pg');")}}, "PostgreSQL server (app.js:2)"},
       {{{"main.py", fastapi_app + std::string("os.getenv('DATABASE_URL')")},
         {"requirements.txt", "pymysql\n"}},
        "MySQL server (requirements.txt:1)"}}));
  const auto survey = survey_of(files);
  CHECK_THAT(refusal_of([&survey] { survey::guess_app(survey); }),
             Contains(words) && Contains("    start: ") && Contains("--base-url"));
}

TEST_CASE("Examples and tools are no second app, and a Procfile chooses among several") {
  CHECK_THAT(guess({{"main.py", fastapi_app}, {"examples/a/main.py", fastapi_app}}).start,
             Contains(" main:app"));
  CHECK_THAT(guess({{"a/main.py", fastapi_app},
                    {"b/main.py", fastapi_app},
                    {"Procfile", "web: uvicorn b.main:app\n"}})
                 .start,
             Contains("PYTHONPATH=b python3 -m uvicorn main:app"));
}

TEST_CASE("A server that only hands out a front end is no second app") {
  CHECK_THAT(guess({{"api/main.py", fastapi_app + std::string("@app.get('/a')\ndef a(): ...\n")},
                    {"web/app.js", node_app + std::string("app.get('/*', page);")}})
                 .start,
             Contains("uvicorn"));
}

TEST_CASE("A plain script is tried without the packages that cannot be installed") {
  Trial trial({{"app.py", "import http.server\nserver(os.environ['PORT']).serve_forever()\n"},
               {"requirements.txt", "pytest\n"}},
              {failed(StartError::Cause::set_up)});
  const auto app = trial.prove();
  CHECK(app.setup.empty());
  CHECK(app.start == "python3 app.py");
}

TEST_CASE("The Mechanic learns from each log") {
  Trial trial({{"main.py", fastapi_app}, {"lib/money.py", ""}, {"tools/migrate.py", ""}},
              {crash("ModuleNotFoundError: No module named 'yaml'"),
               crash("ModuleNotFoundError: No module named 'money'"),
               crash("1 validation error\nshop_name\n  Field required"),
               crash("KeyError: 'HOOK_URL'"), crash("OperationalError: no such table: orders")});
  trial.paths = {"/healthz", "/openapi.json"};
  const auto app = trial.prove();
  CHECK_THAT(app.setup, EndsWith("fastapi uvicorn pyyaml"));
  CHECK_THAT(app.start, Contains("PYTHONPATH=lib:. HOOK_URL=http://127.0.0.1:$PORT") &&
                            Contains("python3 tools/migrate.py"));
  CHECK(app.env == Env{{"SHOP_NAME", "development"}});
  CHECK(app.ready == "/healthz");
  CHECK(app.openapi == "/openapi.json");
}

TEST_CASE("A failed install, entry point or ready path gives way to the next") {
  Trial trial(
      {{"package.json", R"({"scripts": {"start": "node gone.js"}, "dependencies": {"a": "1"}})"},
       {"package-lock.json", ""},
       {"app.js", node_app}},
      {failed(StartError::Cause::set_up, "the lock file is out of date"),
       crash("Error: Cannot find module '/w/gone.js'"), crash("Error: Cannot find module 'cors'"),
       failed(StartError::Cause::not_ready)});
  const auto app = trial.prove();
  CHECK(app.setup == "npm install --no-audit && npm install --no-save cors");
  CHECK(app.start == "node app.js");
  CHECK(app.ready == "/favicon.ico");
}

TEST_CASE("A port that the log shows is replaced in the file that sets it") {
  Trial trial({{"app.js", "require('http').createServer(f).listen(config.port);"},
               {"config.json", R"({"port": 4100})"}},
              {failed(StartError::Cause::not_listening, "Up on 4100")});
  CHECK_THAT(trial.prove().start, Contains("cp -Ru") && Contains(R"(4100\b/$PORT/" config.json)"));
}

TEST_CASE("A database that the log shows ends the tries") {
  Trial trial({{"app.js", node_app}}, {crash("Error: connect ECONNREFUSED 127.0.0.1:6379")});
  CHECK_THAT(refusal_of([&] { trial.prove(); }), Contains("needs a Redis server"));
  CHECK(trial.tried.size() == 1);
}

TEST_CASE("Tries are bounded, however much the logs ask for") {
  std::vector<StartError> failures;
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    failures.push_back(crash(std::string("Cannot find module '") + letter + "'"));
  }
  Trial trial({{"app.js", node_app}}, failures);
  CHECK_THAT(refusal_of([&] { trial.prove(); }), Contains("after 10 tries"));
}

TEST_CASE("The ready path is not one that changes something") {
  CHECK(guess({{"app.js", node_app + std::string("app.get('/', (q, s) => s.send(++visits));")}})
            .ready == "/favicon.ico");
}

TEST_CASE("An agent's answer is one more guess") {
  const auto answer = [](const std::string& start) {
    return R"({"setup": "", "ready": "/", "test": "", "env": [], "start": ")" + start + "\"}";
  };
  Trial trial({{"app.js", node_app + std::string("app.get('/orders', f);")}},
              {crash("usage: app.js up")});

  SECTION("It is not asked while rook's own guess works") {
    ScriptedAgent agent({});
    trial.failures.clear();
    CHECK(trial.prove(&agent).start == "node app.js");
    CHECK(agent.prompts.empty());
  }
  SECTION("It sees the log, and what it writes stays text") {
    ScriptedAgent agent({answer("node app.js up {{ env.KEY }}")});
    trial.paths = {"/orders"};
    CHECK(trial.prove(&agent).start == "node app.js up {{ '{{' }} env.KEY }}");
    CHECK_THAT(agent.prompts.at(0), Contains("usage: app.js up"));
  }
  SECTION("Another server in the app's place leaves rook's own explanation") {
    ScriptedAgent agent({answer("node other.js"), answer("python3 -m http.server $PORT")});
    CHECK_THAT(refusal_of([&] { trial.prove(&agent); }),
               Contains("usage: app.js up") && Contains("start: node app.js\n"));
    CHECK(trial.tried.size() == 2);
  }
}

}  // namespace
}  // namespace rook::test
