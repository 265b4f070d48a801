#include <fmt/format.h>

#include <fstream>

#include "rig.h"
#include "rook/value/fields.h"

namespace rook::agent {
namespace {

namespace fs = std::filesystem;
using namespace test;

// A `command:` agent that keeps its requests and gives the replies in turn. The last one repeats.
class CommandRig : public Rig {
 public:
  std::unique_ptr<Agent> agent_saying(const std::vector<std::string>& replies) {
    for (std::size_t number = 0; number < replies.size(); ++number) {
      write_file(folder / fmt::format("reply{}", number), replies[number]);
    }
    install("scripted", fmt::format(R"(cd; n=$(ls | grep -c ^request); cat >request$n
                                       echo thinking >&2; cat reply$n || cat reply{})",
                                    replies.size() - 1));
    return open("command:scripted");
  }
  Value request(int number) const {
    return json(read_file(folder / fmt::format("request{}", number)));
  }
  std::string prompt(int number) const { return text_in(request(number), "prompt"); }
  int calls() const {
    int count = 0;
    while (fs::exists(folder / fmt::format("request{}", count)))
      ++count;
    return count;
  }
};

TEST_CASE_METHOD(CommandRig, "a command reads a role, a prompt and a schema") {
  const auto agent = agent_saying({good_answer});
  CHECK(agent->describe_cost().empty());
  CHECK(agent->ask(port_question()) == json(good_answer));
  CHECK(request(0).as_map().size() == 3);
  CHECK(field(request(0), "role") == "mechanic");
  CHECK(field(request(0), "schema") == port_question().schema);
  CHECK_THAT(prompt(0), Contains("Which port") && Contains(to_json(port_question().schema)));
  CHECK(agent->describe_cost() == "1 question");
  CHECK(read_file(transcript / "001-mechanic.sent.txt") == read_file(folder / "request0"));
  CHECK_THAT(read_file(transcript / "001-mechanic.received.txt"), Contains(good_answer));
}

TEST_CASE_METHOD(CommandRig, "mistakes go back for repair") {
  Question question = port_question();
  question.check = [](const Value& answer) {
    return field(answer, "port") == 22 ? std::vector<std::string>{"22 is taken"}
                                       : std::vector<std::string>{};
  };
  SECTION("until the answer is good") {
    const auto agent = agent_saying({R"({"port": "http"})", R"({"port": 22})", good_answer});
    CHECK(agent->ask(question) == json(good_answer));
    CHECK_THAT(prompt(1), Contains("answer.port must have the type integer, not string"));
    CHECK_THAT(prompt(2), Contains("- 22 is taken") && Contains(R"({"port":22})"));
    CHECK(notices.empty());
  }
  SECTION("and an answer that only fits the schema is better than none") {
    CHECK(agent_saying({R"({"port": 22})", "oops"})->ask(question) == json(R"({"port": 22})"));
    CHECK(calls() == 3);
  }
}

TEST_CASE_METHOD(CommandRig, "an agent that only talks nonsense is given up") {
  configure("limits: {repairs: 0}");
  const auto agent = agent_saying({"\xff\xfe I like turtles"});
  for (int question = 0; question < 8; ++question)
    CHECK_FALSE(agent->ask(port_question()));
  CHECK(calls() == 5);
  CHECK_THAT(notices, Contains("no valid JSON object") && Contains("gives up"));
}

TEST_CASE_METHOD(CommandRig, "a slow agent costs one timeout, not one for each question") {
  configure("limits: {timeout_s: 1}");
  install("slow", "sleep 600");
  const auto agent = open("command:slow");
  CHECK_FALSE(agent->ask(port_question()));
  CHECK_FALSE(agent->ask(port_question()));
  CHECK_THAT(notices, Contains("did not reply within 1 s") && Contains("gives up"));
  CHECK_FALSE(fs::exists(transcript / "002-mechanic.sent.txt"));
}

TEST_CASE_METHOD(CommandRig, "a command's failure is told in its own words") {
  const auto [script, words] = GENERATE(table<std::string, std::string>(
      {{"echo '{\"port\": 1}'; echo no model >&2; exit 3", "exited with code 3: no model"},
       {"exec yes", "printed more than 8 MB"}}));
  install("broken", script);
  CHECK_FALSE(open("command:broken")->ask(port_question()));
  CHECK_THAT(notices, Contains(words));
}

TEST_CASE_METHOD(CommandRig, "nothing is sent that cannot be recorded") {
  write_file(transcript, "a file in the folder's place");
  CHECK_FALSE(agent_saying({good_answer})->ask(port_question()));
  CHECK(calls() == 0);
  CHECK_THAT(notices, Contains("cannot write"));
}

TEST_CASE_METHOD(CommandRig, "an agent may ask for more files, twice") {
  write_file(repo / "src/serve.py", "import os\nport = 8000\n");
  write_file(repo / "README", "Run it.\n");
  const auto agent =
      agent_saying({R"({"need_files": ["./src/serve.py:2"]})", R"({"need_files": ["README"]})",
                    R"({"port": 8000, "need_files": ["more"]})"});
  CHECK(agent->ask(port_question()) == json(good_answer));
  CHECK_THAT(prompt(0), Contains("- src/serve.py\n") && !Contains("port = 8000"));
  CHECK_THAT(prompt(1), Contains("<file path=\"src/serve.py\">\n2| port = 8000\n</file>"));
  CHECK_THAT(prompt(2), Contains("1| Run it.") && Contains("2| port") && !Contains("need_files"));
}

TEST_CASE_METHOD(CommandRig, "a request that would change nothing is not paid for") {
  write_file(repo / "app.py", "port = 8000\n");
  Question question = port_question();
  question.files = {"app.py"};
  const auto agent = agent_saying({R"({"port": 8000, "need_files": ["app.py"]})"});
  CHECK(agent->ask(question) == json(good_answer));
  CHECK(calls() == 1);
}

TEST_CASE_METHOD(CommandRig, "private files are sent neither unasked nor on request") {
  write_file(repo / ".gitignore", "notes.txt\n");
  write_file(repo / "credentials.py", "def route(): pass\n");
  const std::vector<std::string> hidden{"notes.txt",        ".env.local",  "deploy/prod.env",
                                        "tls/server.key",   ".ssh/config", "id_ed25519",
                                        "conf/secrets.yml", ".git/config", "../outside.txt"};
  for (const std::string& name : hidden)
    write_file(repo / name, "classified");
  write_file(repo / "image.bin", std::string_view("\0classified", 11));
  fs::create_symlink(folder / "outside.txt", repo / "link.txt");
  fs::create_symlink(".env.local", repo / "inner.txt");
  fs::create_directory_symlink(folder.path(), repo / "up");

  Value::List all(hidden.begin(), hidden.end());
  all.insert(all.end(), {"image.bin", "link.txt", "inner.txt", "up/outside.txt",
                         (folder / "outside.txt").string(), "credentials.py"});
  Question question = port_question();
  for (const Value& name : all)
    question.files.emplace_back(name.as_text());
  const auto wish = [](const Value::List& names) {
    return to_json(Value::Map{{"need_files", names}});
  };
  const auto agent = agent_saying(
      {wish({all.begin(), all.begin() + 8}), wish({all.begin() + 8, all.end()}), good_answer});

  CHECK(agent->ask(question) == json(good_answer));
  CHECK_THAT(prompt(0), Contains("def route") && !Contains("server.key"));
  CHECK_THAT(prompt(2), Contains("The file \"link.txt\" is not available."));
  CHECK_THAT(whole_transcript(), !Contains("classified"));
}

TEST_CASE_METHOD(CommandRig, "known secrets are masked in files, prompts and feedback") {
  set("ROOK_ENV_ADMIN", "tulip \"bulb\"");
  set("DEPLOY_TOKEN", "daisy-chain");
  write_file(repo / ".env", "MODE=production\nexport DB_PASSWORD='rose garden'\n");
  const std::string leak = R"(tulip "bulb", tulip \"bulb\", daisy-chain, rose garden, lily-pad)";
  write_file(repo / "lily-pad.txt", leak);
  Question question = port_question();
  question.prompt = "In production: " + leak;
  question.files = {"lily-pad.txt"};
  question.check = [&](const Value&) { return std::vector{leak}; };
  const auto agent = agent_saying({good_answer});
  secrets.add("lily-pad");

  CHECK(agent->ask(question));
  CHECK_THAT(prompt(1),
             Contains("In production: [secret], [secret], [secret], [secret], [secret]"));
  CHECK_THAT(whole_transcript(),
             !Contains("tulip") && !Contains("daisy") && !Contains("rose g") && !Contains("lily"));
}

TEST_CASE_METHOD(CommandRig, "a prompt keeps to the size budget, whatever is large") {
  configure("limits: {prompt_bytes: 6000}");
  std::string lines;
  for (int line = 0; line < 2000; ++line)
    lines += "prix = '12 €'\n";
  Question question = port_question();
  for (int file = 0; file < 100; ++file) {
    question.files.emplace_back(fmt::format("file{}.py", file));
    std::ofstream(repo / question.files.back()) << lines;
  }
  question.prompt = "First words. " + GENERATE_REF(std::string(), lines) + "Last words.";

  CHECK(agent_saying({lines, good_answer})->ask(question));
  for (const std::string& text : {prompt(0), prompt(1)}) {
    CHECK(text.size() <= 6000);
    CHECK_THAT(text, Contains("First words.") && Contains("Last words.") && !Contains("\uFFFD"));
    CHECK_THAT(text, Contains("path=\"file0.py\"") && Contains("[goes on from line "));
  }
}

TEST_CASE_METHOD(Rig, "the flag comes before the variable, and that before the config") {
  CHECK(chosen_name({}, home) == std::nullopt);
  configure("# Nothing yet.\n");
  CHECK(chosen_name({}, home) == std::nullopt);
  configure("agent: bob");
  CHECK(chosen_name({}, home) == "bob");
  set("ROOK_AGENT", "openai:tiny");
  CHECK(chosen_name({}, home) == "openai:tiny");
  CHECK(chosen_name("none", home) == "none");
  CHECK(open("none") == nullptr);
  CHECK_THROWS_WITH(chosen_name("hal", home), "unknown agent 'hal' in --agent");
  CHECK_THROWS_WITH(chosen_name("command:", home), Contains("names no program"));
}

TEST_CASE_METHOD(Rig, "a mistake in the config is shown with its place") {
  const auto [yaml, words] = GENERATE(table<std::string, std::string>(
      {{"agnet: bob", "config.yaml:1:1: error: unknown key 'agnet'"},
       {"claude:\n  model: a\nbob:\n  # model: a\n  model: b",
        "config.yaml:5:3: error: unknown key"},
       {"limits: {timeout_s: 1.5}", ":1:10: error: 'timeout_s' must be a whole number from 1"},
       {"bob: {accept_license: yes}", "must be true or false"},
       {"agent: [bob]", "'agent' must be text"},
       {"agent: hal", "unknown agent 'hal' in /"},
       {"openai: gpt", "expected keys with values"},
       {"openai: {api_key: abc}", "config.yaml:1: keys do not belong in this file"},
       {"agent: {", "config.yaml:"}}));
  configure(yaml);
  CHECK_THROWS_WITH(chosen_name({}, home), Contains(words));
}

TEST_CASE_METHOD(Rig, "the repo under test never supplies the agent's program") {
  const fs::path start = fs::current_path();
  const std::string program = "#!/bin/sh\necho '{\"port\": 8000}'";
  write_program(repo / "claude", program);
  write_program(repo / "tools/claude", program);
  write_program(repo / "my agent", program);
  fs::current_path(repo);

  set("PATH", ".::tools:" + (repo / "tools").string());
  CHECK(open("claude") == nullptr);
  CHECK(open("command:claude") == nullptr);
  CHECK(find_agents(home, repo).empty());
  CHECK_THAT(notices, Contains("'claude' was not found on PATH"));

  configure("agent: command:./claude claude");
  CHECK(chosen_name({}, home) == "command:" + (home / "claude").string() + " claude");

  // A path that the user types means what it would in their shell.
  CHECK(open("command:./my agent")->ask(port_question()));
  CHECK(open("command:/bin/sh 'my agent' '; exit 1'")->ask(port_question()));
  fs::current_path(start);
}

}  // namespace
}  // namespace rook::agent
