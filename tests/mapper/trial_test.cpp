#include "rook/mapper/trial.h"

#include <catch2/catch.hpp>

#include <algorithm>
#include <cstdlib>

#include "common/temp_dir.h"
#include "rook/app/launcher.h"
#include "rook/search/recording.h"
#include "rook/value/json.h"

using namespace rook;
using namespace rook::mapper;
using Catch::Contains;
using model::DraftAction;

namespace {

class ScriptedAgent : public agent::Agent {
 public:
  explicit ScriptedAgent(const std::string& answer) : answer_(*try_parse_json(answer)) {}

  std::optional<Value> ask(const agent::Question& question) override {
    prompts += question.prompt;
    const auto& wanted = question.schema.find("required")->as_list().front().as_text();
    return answer_.find(wanted) != nullptr ? std::optional(answer_) : std::nullopt;
  }
  std::string describe_cost() const override { return ""; }

  std::string prompts;

 private:
  Value answer_;
};

struct RunningApp {
  RunningApp(const std::string& folder, const std::string& start)
      : survey(survey::scout(ROOK_SOURCE_DIR + folder, nullptr)),
        workspace(survey.repo, home.path()),
        launcher(workspace, {.start = start, .ready_path = "/"}, secrets),
        target(launcher.start()) {}

  void map(agent::Agent* agent = nullptr) {
    std::optional<openapi::Description> description;
    if (survey.has_file("openapi.yaml")) {
      description = openapi::read_description(survey.repo / "openapi.yaml", survey.repo);
    }
    const Bench bench{survey, description ? &*description : nullptr, target, agent, secrets, {}};
    mapping = map_app(bench);
    text = model::write_model(mapping.draft);
    for (const std::string& note : mapping.notes) {
      notes += note + '\n';
    }
    UNSCOPED_INFO(text << notes);
  }

  const DraftAction& post(const std::string& end_of_path) const {
    const auto action = std::ranges::find_if(mapping.draft.actions, [&](const DraftAction& each) {
      return each.request.method == "POST" && each.request.target.ends_with(end_of_path);
    });
    REQUIRE(action != mapping.draft.actions.end());
    return *action;
  }

  // The actions that a real search gets accepted. None of its sequences may be inconclusive.
  std::set<std::string> search() {
    const model::Model model = model::load_draft(mapping.draft);
    engine::Context context(model, current_environment(), false);
    std::set<std::string> accepted;
    for (const auto& recording :
         search::record(context, target, {.seed = 1, .sequences = 15, .seconds = 60})) {
      INFO((recording.stop ? recording.stop->message : ""));
      CHECK_FALSE(recording.stop);
      for (const search::RecordedStep& step : recording.steps) {
        for (const model::Call& call : step.record.step.calls) {
          if (call.ok) accepted.insert(call.action);
        }
      }
    }
    return accepted;
  }

  test::TempDir home;
  Secrets secrets;
  survey::Survey survey;
  app::Workspace workspace;
  app::Launcher launcher;
  engine::Target target;
  Mapping mapping;
  std::string text;
  std::string notes;
};

const std::string picky = "/tests/mapper/apps/picky";

std::string insuring_with(const std::string& name, const std::string& fields) {
  const Value repair = Value::Map{{"name", name},
                                  {"encoding", "json"},
                                  {"fields", fields},
                                  {"requires", Value::List{"nonsense"}},
                                  {"role", "nobody"}};
  return to_json(Value::Map{{"repairs", Value::List{repair}}});
}

}  // namespace

TEST_CASE("a trial mends a description that has nearly everything wrong") {
  RunningApp app(picky, "python3 app.py");
  app.map();

  CHECK_THAT(app.text, Contains("Token {{ actor.token }}"));
  CHECK_THAT(app.text, Contains("response.body.result.session.key"));
  CHECK_THAT(app.text, Contains("'sorting-office'"));
  CHECK_THAT(to_json(*app.post("/depots/").request.json), Contains("unique.step"));
  CHECK(app.post("/depots/").roles == app.post("/send").roles);
  CHECK(app.post("/depots/").roles != app.post("/pay").roles);
  CHECK_FALSE(app.post("/feedback").request.form.empty());
  CHECK(app.post("/sign").request.json.value().find("signature") != nullptr);
  CHECK(app.post("/pay").requirements.at(0).owner == model::Requirement::Owner::self);

  const auto& params = app.post("/parcels").params;
  const auto grams = std::ranges::find(params, "grams", &model::Param::name);
  REQUIRE(grams != params.end());
  CHECK(grams->low == 50);
  CHECK(grams->high == 80);

  CHECK(app.post("/claims").weight == 0);
  CHECK_THAT(app.post("/claims").comment, Contains("501"));
  CHECK(app.post("/insure").weight == 0);
  CHECK_THAT(app.post("/insure").comment, Contains("Token [secret]"));
  CHECK(app.post("/weigh").weight > 0);
  CHECK(app.post("/shake").weight > 0);
  CHECK_THAT(app.notes, Contains("/weigh only ever failed") && Contains("/shake crashed the app"));
  REQUIRE(app.mapping.draft.readers.size() == 1);
  CHECK(app.mapping.draft.readers.front().name == "parcel");

  const std::string first_text = app.text;
  ScriptedAgent babbler(insuring_with(app.post("/insure").name, R"({"policy": "{{ nothing }}"})"));
  app.map(&babbler);
  CHECK(app.text == first_text);
  CHECK_THAT(babbler.prompts, Contains("Token [secret]"));

  std::erase_if(app.mapping.draft.actions,
                [](const DraftAction& action) { return action.request.target.ends_with("shake"); });
  const auto accepted = app.search();
  for (const char* path : {"/depots/", "/parcels", "/pay", "/send", "/sign", "/feedback"}) {
    CHECK(accepted.contains(app.post(path).name));
  }
}

TEST_CASE("what the repo does not show comes from a variable, or from an agent") {
  RunningApp app(picky, "STAFF_PASSWORD=not-in-the-repo python3 app.py");
  app.map();
  CHECK(app.post("/depots/").weight == 0);
  CHECK_THAT(app.notes, Contains("ROOK_ENV_ADMIN_PASSWORD"));
  CHECK_THAT(app.text, !Contains("env."));

  setenv("ROOK_ENV_ADMIN_PASSWORD", "not-in-the-repo", 1);
  ScriptedAgent helper(insuring_with(app.post("/insure").name, R"({"policy": {"tier": 7}})"));
  app.map(&helper);
  unsetenv("ROOK_ENV_ADMIN_PASSWORD");
  CHECK(app.post("/insure").weight > 0);
  CHECK(app.post("/depots/").weight > 0);
  CHECK_THAT(app.text + app.notes, !Contains("not-in-the-repo"));
}

TEST_CASE("an app of forms and pages is mapped from its source") {
  RunningApp app("/examples/roombook", "ROOMBOOK_DATA=$ROOK_DATA_DIR node src/main.js");
  ScriptedAgent babbler(R"({"routes": [
    {"method": "POST", "path": "/made/up", "encoding": "json", "fields": []},
    {"method": "POST", "path": "/rooms", "encoding": "json",
     "fields": [{"name": "hours", "type": "boolean"}]}]})");
  app.map(&babbler);

  const auto accepted = app.search();
  for (const char* path : {"/rooms", "/bookings", "/cancel"}) {
    CHECK(accepted.contains(app.post(path).name));
  }
  CHECK(app.post("/cancel").requirements.at(0).owner == model::Requirement::Owner::self);
  CHECK_THAT(app.text, Contains("id=\"status\"") && !Contains("/made/up"));
}

TEST_CASE("a trial gets past CSRF tokens, replies without ids, a key and a hang") {
  const std::string token_in = GENERATE("cookie", "body");
  RunningApp app("/tests/mapper/apps/wary", "TOKEN_IN=" + token_in + " python3 app.py");
  app.map();

  CHECK(app.post("/exports").weight == 0);
  if (token_in == "body") CHECK_THAT(app.notes, Contains("This may be a bug: for POST /exports"));
  CHECK_THAT(app.text, Contains("'spare-under-the-mat'"));
  CHECK_THAT(app.search(), Catch::Predicate<std::set<std::string>>([](const auto& accepted) {
               return accepted.contains("create_note") && accepted.contains("pin_note") &&
                      accepted.contains("create_banner");
             }));
}
