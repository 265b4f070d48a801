#include "rook/lawmaker/review.h"

#include <catch2/catch.hpp>
#include <ranges>
#include <set>

#include "common/fake_shop.h"

namespace rook::lawmaker {
namespace {

using model::RuleKind;
using Basis = Proposal::Basis;

class ScriptedAgent : public agent::Agent {
 public:
  std::optional<Value> ask(const agent::Question& question) override {
    prompts += question.prompt;
    return try_parse_json(answers[question.role]);
  }
  std::string describe_cost() const override { return {}; }

  std::map<std::string, std::string> answers;
  std::string prompts;
};

struct Courtroom {
  test::ShopRig shop{{.forgets_refunds = true}};
  model::Model model = without_rules();
  survey::Survey survey{.sources = {{"shop.py", "def refund():\n    if amount > order.paid:\n"}}};
  Secrets secrets;
  std::vector<search::Recording> traffic = record_traffic(model, shop.target, secrets);
  Material material{model, survey, nullptr, traffic};
  Court court{material, shop.target, nullptr, secrets, [] {}};

  static model::Model without_rules() {
    const std::string text = test::shop_model;
    return model::parse_model({"shop.yaml", text.substr(0, text.find("rules:"))});
  }
};

Proposal on_order(const std::string& check, const std::string& when = "") {
  return {{.id = "rule", .text = "Words.", .scope = {"order"}, .when = when, .check = check}};
}

Proposal citing(Proposal proposal, const std::string& evidence) {
  proposal.rule.evidence = {evidence};
  proposal.basis = Basis::cited;
  return proposal;
}

Proposal builtin(const std::string& name) {
  return {
      {.id = name, .text = "Words.", .kind = RuleKind::builtin, .scope = {"any"}, .check = name},
      Basis::builtin};
}

}  // namespace

TEST_CASE("the Critic rejects each kind of bad rule, and says why") {
  const std::vector<std::pair<Proposal, std::string>> cases{
      {on_order("true"), "it can't fail"},
      {on_order("order.paid >= order.paid"), "it can't fail"},
      {on_order("order.paid >= 0 || order.paid < 5"), "it can't fail"},
      {on_order("order.paid > order.refunded || order.refunded >= order.paid"), "it can't fail"},
      {on_order("size(all.order) >= 0"), "it can't fail"},
      {on_order("all.order.all(o, o.shipped || !o.shipped)"), "it can't fail"},
      {on_order("order.paid > 1", "order.paid > 3"), "it can't fail"},
      {on_order("1 == 2"), "the app has no say"},
      {on_order("order.shipped", "order.paid < -1"), "it never applies"},
      {on_order("order.paid >= "), "it can't be evaluated"},
      {on_order("invoice.paid >= 0"), "it can't be evaluated"},
      {on_order("order.piad >= 0"), "it can't be evaluated"},
      {on_order("order.paid < 0"), "it is false from the very start"},
      {on_order("order.paid >= order.refunded"), "it repeats rule 'rule-"},
      {citing(on_order("order.paid > 0"), "shop.py:1: if amount > order.paid:"), "its evidence"},
      {citing(on_order("order.paid > 0"), "shop.py:99"), "its evidence"},
      {citing(on_order("order.paid > 0"), "../other.py:2: if"), "its evidence"},
      {citing(on_order("order.paid > 0"), "description, GET /: \"Paid.\""), "its evidence"},
  };
  std::vector<Proposal> proposals;
  std::ranges::copy(cases | std::views::keys, std::back_inserter(proposals));
  proposals.push_back(
      citing(on_order("order.refunded <= order.paid"), "shop.py:2: if amount > order.paid:"));

  const Courtroom room;
  const auto verdicts = criticise(proposals, room.court);
  for (std::size_t at = 0; at < cases.size(); ++at) {
    CAPTURE(cases[at].first.rule.check);
    CHECK_THAT(verdicts[at].objection, Catch::StartsWith(cases[at].second));
  }
  // A rule that the trial breaks is a lead.
  CHECK(verdicts.back().broke);
  CHECK(verdicts.back().needs_no_person());
}

TEST_CASE("only builtins that applied and rules with evidence need no person") {
  Proposal two_lists = on_order("all.order.all(o, o.shipped) || all.order.all(o, !o.shipped)");
  const Courtroom room;
  const auto verdicts = criticise(
      {builtin("no_server_error"), builtin("durable"), on_order("order.paid > 0"), two_lists},
      room.court);
  std::vector<bool> approved;
  for (const Verdict& verdict : verdicts) {
    CHECK(verdict.objection.empty());
    approved.push_back(verdict.needs_no_person());
  }
  CHECK(approved == std::vector{true, false, false, false});
}

TEST_CASE("a rule that seldom applies gets the shortest way there as a scenario") {
  const Courtroom room;
  const auto verdicts = criticise(
      {on_order("order.paid > 0", "order.shipped && order.refunded > 2 * order.paid")}, room.court);
  CHECK(verdicts[0].objection.empty());
  REQUIRE(verdicts[0].proposal.scenarios.size() == 1);
  std::multiset<std::string> actions;
  for (const model::Step& step : verdicts[0].proposal.scenarios[0].steps) {
    std::ranges::for_each(step.calls, [&](const auto& call) { actions.insert(call.action); });
  }
  CHECK(actions ==
        decltype(actions){"create_product", "buy", "ship", "refund", "refund", "refund"});
}

TEST_CASE("serializable gets a scenario with a group") {
  const Courtroom room;
  const auto verdicts = criticise({builtin("serializable")}, room.court);
  REQUIRE(verdicts[0].proposal.scenarios.size() == 1);
  CHECK(engine::has_step(verdicts[0].proposal.scenarios[0].steps, model::Step::Kind::parallel));
}

TEST_CASE("an agent's rule counts as cited only if its evidence bears on it, and it has no doubt") {
  const auto rule = [](const char* id, const char* words) {
    return fmt::format(R"({{"id": "{}", "text": "t", "kind": "state", "scope": ["order"],
        "when": "", "check": "order.refunded <= order.paid",
        "evidence": [{{"file": "shop.py", "line": 1, "words": "{}"}}]}})",
                       id, words);
  };
  ScriptedAgent agent;
  agent.answers["lawmaker"] =
      fmt::format(R"({{"rules": [{}, {}, {}]}})", rule("Within Paid!", "amount > order.paid"),
                  rule("vague", "def"), rule("doubted", "order.paid"));
  agent.answers["rule-critic"] = R"({"doubts": [{"id": "doubted", "reason": "By design."}]})";
  Courtroom room;
  room.court.agent = &agent;

  const auto proposals = ask_for_rules(room.court, {});
  REQUIRE(proposals.size() == 3);
  CHECK(proposals[0].rule.id == "within-paid");
  CHECK(proposals[0].rule.evidence == std::vector<std::string>{"shop.py:2: amount > order.paid"});
  CHECK(proposals[0].basis == Basis::cited);
  CHECK(proposals[1].basis == Basis::mined);
  CHECK(proposals[2].basis == Basis::mined);
  CHECK_THAT(agent.prompts, Catch::Contains("\"refunded\": "));
}

TEST_CASE("an agent's false rule needs a person, however true its quotation") {
  const auto [check, doubt] = GENERATE(table<std::string, std::string>({
      {"order.paid < 1000", "The number 1000"},
      {"!order.shipped", "nothing of `shipped`"},
      {"order.refunded == 0", "everyday use"},
      {"order.paid <= order.refunded", "everyday use"},
      {"order.refunded < order.paid", ""},
  }));
  ScriptedAgent agent;
  agent.answers["lawmaker"] = fmt::format(
      R"({{"rules": [{{"id": "a", "text": "t", "kind": "state", "scope": ["order"], "when": "",
      "check": "{}", "evidence": [{{"file": "shop.py", "line": 2, "words": "amount > order.paid"}}]}}]}})",
      check);
  static Courtroom room;
  Court court = room.court;
  court.agent = &agent;

  const Proposal proposal = ask_for_rules(court, {}).at(0);
  CAPTURE(check);
  CHECK(proposal.basis == Basis::mined);
  CHECK_THAT(proposal.rule.comment, Catch::Contains(doubt));
}

TEST_CASE("weights and scenarios lead to the actions that put a rule at stake") {
  Proposal within_paid = on_order("order.refunded <= order.paid");
  within_paid.rule.status = model::RuleStatus::approved;
  ScriptedAgent agent;
  agent.answers["test-designer"] = R"({"scenarios": [
      {"name": "unknown action", "steps": [["steal"]]},
      {"name": "nothing to bind", "steps": [["refund"]]},
      {"name": "empty step", "steps": [[]]},
      {"name": "both", "steps": [["create_product"], ["buy"], ["ship", "refund"]]}]})";
  Courtroom room;
  room.court.agent = &agent;
  const model::Model model = model::parse_model(
      {"shop.yaml", model::add_to_model(room.model.source, additions_for({within_paid}))});

  std::vector<model::DraftAction> actions{{.name = "refund"}, {.name = "ship"}};
  set_weights(actions, model, room.court);
  CHECK(actions[0].weight == 1.5);
  CHECK(actions[1].weight == 1);

  std::vector<std::vector<std::string>> scenarios;
  for (const model::Scenario& scenario : design_scenarios(model, room.court)) {
    scenarios.push_back(test::outline(scenario.steps));
  }
  CHECK(scenarios == decltype(scenarios){{"create_product", "buy", "refund", "refund"},
                                         {"create_product", "buy", "refund & refund"},
                                         {"create_product", "buy", "ship & refund"}});
}

}  // namespace rook::lawmaker
