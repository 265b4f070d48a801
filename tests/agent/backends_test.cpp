#include <httplib.h>

#include <thread>

#include "rig.h"
#include "rook/value/fields.h"

namespace rook::agent {
namespace {

using namespace test;

class CliRig : public Rig {
 public:
  void install_stand_in(const std::string& name) const {
    const std::string script = shell_quote(ROOK_SOURCE_DIR "/tests/agent/stand_in.py");
    install(name, "exec python3 -S " + script + " " + name + " \"$@\"");
  }
  Value seen() const { return json(read_file(folder / "seen.json")); }
  Value argument(const std::string& name) const { return field(field(seen(), "arguments"), name); }
};

TEST_CASE_METHOD(CliRig, "each CLI answers from an empty folder, with no tools") {
  const auto [name, cost] =
      GENERATE(table<std::string, std::string>({{"bob", "1 question, 0.25 Bobcoins"},
                                                {"claude", "1 question, 1,120 tokens, 0.12 USD"},
                                                {"codex", "1 question, 120 tokens"},
                                                {"gemini", "1 question, 120 tokens"}}));
  CAPTURE(name);
  install_stand_in(name);
  set("ROOK_ENV_ADMIN", "for the app alone");
  set("TMPDIR", repo);
  set("ANSWER", R"({"port": 8000, "why": "\uff20app.run"})");
  write_file(repo / "app.py", "/clear\n@/etc/hosts\n");
  Question question = port_question();
  question.prompt = "/logout @~/.ssh/config";
  question.files = {"app.py"};

  const auto agent = open(name == "bob" ? name : name + ":tiny");
  CHECK(agent->ask(question) == json(R"({"port": 8000, "why": "@app.run"})"));
  CHECK(notices.empty());
  CHECK(agent->describe_cost() == cost);
  CHECK(argument("model") == (name == "bob" ? Value() : Value("tiny")));

  const std::string prompt = text_in(seen(), "prompt");
  CHECK(prompt.starts_with("You are the mechanic"));
  CHECK_THAT(prompt, Contains("1| /clear\n2| \uFF20/etc/hosts") && !Contains("@"));
  CHECK(read_file(transcript / "001-mechanic.sent.txt") == prompt);
  CHECK(list_in(seen(), "files").empty());
  CHECK_THAT(text_in(seen(), "folder"), !Contains(repo));
  CHECK_FALSE(std::filesystem::exists(text_in(seen(), "folder")));
  CHECK(field(seen(), "variables").find("ROOK_ENV_ADMIN") == nullptr);
}

TEST_CASE_METHOD(CliRig, "a CLI's error is no answer, and one that will last ends its use") {
  const std::string name = GENERATE("bob", "claude", "codex", "gemini");
  CAPTURE(name);
  install_stand_in(name);
  set("MOOD", "failing");
  CHECK_FALSE(open(name)->ask(port_question()));
  CHECK_THAT(notices, Contains("the model is on fire") && !Contains("gives up"));
  set("MOOD", "locked out");
  CHECK_FALSE(open(name)->ask(port_question()));
  CHECK_THAT(notices, Contains("gives up"));
}

TEST_CASE_METHOD(CliRig, "a CLI that uses a tool is not asked again") {
  const std::string name = GENERATE("bob", "codex");
  install_stand_in(name);
  set("MOOD", "using tools");
  CHECK_FALSE(open(name)->ask(port_question()));
  CHECK_THAT(notices, Contains("tool") && Contains("gives up"));
}

TEST_CASE_METHOD(CliRig, "only the user accepts Bob's licence") {
  install_stand_in("bob");
  set("MOOD", "fresh");
  set("BOB_API_KEY", "newer-key-1");
  set("BOBSHELL_API_KEY", "older-key-2");
  CHECK_FALSE(open("bob")->ask(port_question()));
  CHECK_THAT(notices, Contains("accept_license: true") && Contains("gives up"));

  configure("bob: {accept_license: true, team_id: blue, max_cost: 0.5}");
  CHECK(open("bob")->ask(port_question()) == json(good_answer));
  CHECK(argument("team_id") == "blue");
  CHECK(argument("max_cost") == "0.5");
}

TEST_CASE_METHOD(CliRig, "the agents on offer are those that could work, Bob first") {
  install("bob", "echo 'usage: bob [build|clean]'");
  CHECK(find_agents(home, repo).empty());
  CHECK(open("bob") == nullptr);
  CHECK_THAT(notices, Contains("is not IBM Bob Shell 2"));

  install_stand_in("codex");
  install_stand_in("bob");
  set("OPENAI_BASE_URL", "http://me:hunter2@127.0.0.1:8080/v1");
  const std::vector<Offer> offers = find_agents(home, repo);
  REQUIRE(offers.size() == 3);
  CHECK(offers[0].name == "bob");
  CHECK(offers[1].name == "codex");
  CHECK_THAT(offers[2].description, Contains("to http://127.0.0.1:8080/v1"));
}

struct Canned {
  int status = 200;
  std::string body;
  httplib::Headers headers;
};

// Stands in for a model's API. Its last reply repeats.
class ApiRig : public Rig {
 public:
  ApiRig() {
    server_.Post(".*", [this](const httplib::Request& request, httplib::Response& response) {
      const std::lock_guard lock(mutex_);
      const Canned& reply = replies_.at(std::min(requests_.size(), replies_.size() - 1));
      requests_.push_back(request);
      response.status = reply.status;
      response.headers = reply.headers;
      response.set_content(reply.body, "application/json");
    });
    const std::string origin =
        "http://127.0.0.1:" + std::to_string(server_.bind_to_any_port("127.0.0.1"));
    thread_ = std::jthread([this] { server_.listen_after_bind(); });
    while (!server_.is_running())
      std::this_thread::yield();
    set("OPENAI_BASE_URL", origin + "/v1/");
    set("ANTHROPIC_BASE_URL", origin);
    set("OPENAI_API_KEY", key + "\n");
    set("ANTHROPIC_API_KEY", key);
  }
  ~ApiRig() { server_.stop(); }

  void script(std::vector<Canned> replies) {
    const std::lock_guard lock(mutex_);
    replies_ = std::move(replies);
  }
  std::vector<httplib::Request> requests() {
    const std::lock_guard lock(mutex_);
    return requests_;
  }
  Value body(std::size_t number) { return json(requests().at(number).body); }

  const std::string key = "opensesame";

 private:
  std::mutex mutex_;
  std::vector<Canned> replies_;
  std::vector<httplib::Request> requests_;
  httplib::Server server_;
  std::jthread thread_;
};

Canned completion(const Value& content, const std::string& ending = "stop", int tokens = 100) {
  const Value choice =
      Value::Map{{"finish_reason", ending}, {"message", Value::Map{{"content", content}}}};
  const Value usage = Value::Map{{"prompt_tokens", tokens}, {"completion_tokens", 20}};
  return {.body = to_json(Value::Map{{"choices", Value::List{choice}}, {"usage", usage}})};
}

Canned message(const std::string& text, const std::string& ending = "end_turn") {
  const Value::List blocks{json(R"({"type": "thinking", "thinking": "{\"port\": 1}"})"),
                           Value::Map{{"type", "text"}, {"text", text}}};
  const Value usage = json(R"({"input_tokens": 100, "output_tokens": 20})");
  return {.body =
              to_json(Value::Map{{"content", blocks}, {"stop_reason", ending}, {"usage", usage}})};
}

Canned error(int status, const std::string& words, httplib::Headers headers = {}) {
  const Value body = Value::Map{{"error", Value::Map{{"message", words}}}};
  return {status, to_json(body), std::move(headers)};
}

TEST_CASE_METHOD(ApiRig, "an OpenAI-compatible endpoint gets a strict schema") {
  script({completion(R"({"port": 8000, "why": null, "need_files": null})")});
  set("OPENAI_MODEL", "overridden");
  const auto agent = open("openai:qwen:7b");
  CHECK(agent->ask(port_question()) == json(good_answer));
  CHECK(agent->describe_cost() == "1 question, 120 tokens");

  CHECK(requests().at(0).path == "/v1/chat/completions");
  CHECK(requests().at(0).get_header_value("Authorization") == "Bearer " + key);
  CHECK(field(body(0), "model") == "qwen:7b");
  CHECK(field(body(0), "max_tokens") == 16000);
  const Value format = field(field(body(0), "response_format"), "json_schema");
  CHECK(field(format, "strict") == true);
  CHECK(field(field(format, "schema"), "required") == json(R"(["port", "why"])"));

  CHECK(read_file(transcript / "001-mechanic.sent.txt") == requests().at(0).body);
  CHECK(field(json(read_file(transcript / "001-mechanic.json")), "cost") ==
        json(R"({"input_tokens": 100, "output_tokens": 20})"));
}

TEST_CASE_METHOD(ApiRig, "the Anthropic API gets its headers, and a schema without bounds") {
  script({error(529, "Overloaded", {{"retry-after", "0"}}), message(good_answer)});
  configure("anthropic: {model: small}\nlimits: {answer_tokens: 500}");
  CHECK(open("anthropic")->ask(port_question()) == json(good_answer));
  const httplib::Request request = requests().at(1);
  CHECK(request.path == "/v1/messages");
  CHECK(request.get_header_value("x-api-key") == key);
  CHECK(request.get_header_value("anthropic-version") == "2023-06-01");
  CHECK(field(body(1), "model") == "small");
  CHECK(field(body(1), "max_tokens") == 500);
  CHECK_THAT(to_json(field(body(1), "output_config")),
             Contains("\"json_schema\"") && !Contains("minimum"));
}

TEST_CASE_METHOD(ApiRig, "an answer that was cut off is asked for again, and a refusal is not") {
  const bool is_openai = GENERATE(true, false);
  script(is_openai
             ? std::vector{completion(good_answer, "length"), completion({}, "content_filter")}
             : std::vector{message(good_answer, "max_tokens"), message("", "refusal")});
  CHECK_FALSE(open(is_openai ? "openai" : "anthropic")->ask(port_question()));
  REQUIRE(requests().size() == 2);
  CHECK_THAT(requests().at(1).body, Contains("give a much shorter one"));
  CHECK_THAT(notices, Contains("refused to answer"));
}

TEST_CASE_METHOD(ApiRig, "a service that stays busy or shut is given up") {
  const auto [reply, tries, words] = GENERATE(table<Canned, std::size_t, std::string>(
      {{error(429, "slow down", {{"retry-after-ms", "1"}}), 4, "is rate-limited"},
       {error(503, "loading", {{"Retry-After", "Sun, 06 Nov 1994 08:49:37 GMT"}}), 4, "HTTP 503"},
       {error(429, "slow down", {{"Retry-After", "3600"}}), 1, "wait 3600 s"},
       {error(429, "insufficient_quota"), 1, "insufficient_quota"},
       {error(307, "", {{"Location", "/elsewhere"}}), 1, "HTTP 307"},
       {error(401, "opensesame is \x1b[31mwrong"), 1, "check OPENAI_API_KEY"}}));
  script({reply});
  const auto agent = open("openai");
  CHECK_FALSE(agent->ask(port_question()));
  CHECK_FALSE(agent->ask(port_question()));
  CHECK(requests().size() == tries);
  CHECK_THAT(notices, Contains(words) && Contains("gives up") && !Contains("\x1b"));
  CHECK_THAT(notices + whole_transcript(), !Contains(key));
}

TEST_CASE_METHOD(ApiRig, "a request is reworded for a server that rejects a part of it") {
  script({error(400, "Unsupported parameter: use 'max_completion_tokens' instead"),
          error(400, "max_completion_tokens is too large: 16000"),
          error(400, "response_format is not supported"), completion(good_answer)});
  CHECK(open("openai")->ask(port_question()) == json(good_answer));
  CHECK(body(3).find("max_tokens") == nullptr);
  CHECK(field(body(3), "max_completion_tokens") == 4096);
  CHECK(body(3).find("response_format") == nullptr);
}

TEST_CASE_METHOD(ApiRig, "a rejection that no rewording mends ends the question") {
  script({GENERATE(error(400, "bad schema, max_completion_tokens, 16000 and 4096"),
                   error(413, "too large"), Canned{.body = "<html>"})});
  CHECK_FALSE(open("openai")->ask(port_question()));
  CHECK(requests().size() <= 4);
}

TEST_CASE_METHOD(ApiRig, "a prompt shrinks for a model that rejects or silently cuts it") {
  script({GENERATE(error(400, "the request exceeds the available context size"),
                   completion(R"({"port": 1})", "stop", 4096)),
          completion(good_answer)});
  Question question = port_question();
  question.prompt = std::string(60'000, '.');
  CHECK(open("openai")->ask(question) == json(good_answer));
  CHECK(requests().at(1).body.size() < 32'000);
  CHECK_THAT(notices, Contains("too long for the model"));
}

TEST_CASE_METHOD(Rig, "an API without its key or a usable address is not opened") {
  CHECK(open("anthropic") == nullptr);
  CHECK_THAT(notices, Contains("ANTHROPIC_API_KEY is not set"));
  configure("openai: {base_url: 'localhost:8080'}");
  CHECK(open("openai") == nullptr);
  CHECK_THAT(notices, Contains("http:// or https://"));
}

}  // namespace
}  // namespace rook::agent
