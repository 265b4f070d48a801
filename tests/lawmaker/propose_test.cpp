#include <catch2/catch.hpp>
#include <cstring>

#include "lawmaker/fake_bank.h"
#include "lawmaker/proposals.h"
#include "rook/lawmaker/additions.h"
#include "rook/model/load.h"

namespace rook::lawmaker {
namespace {

using Basis = Proposal::Basis;
using Quirks = test::FakeBank::Quirks;

constexpr const char* source = R"(def own(purse_id, user):
    purse = purses[purse_id]
    if purse.owner != user:
        raise Refusal(403)
    return purse

@idempotent
def spend(purse_id, body, user):
    purse = own(purse_id, user)
    if body.amount > purse.balance:
        raise Refusal(422)
    purse.balance -= body.amount
    purse.paid_total += body.amount

def refund(purse_id, body, user):
    purse = own(purse_id, user)
    if body.amount > purse.paid_total:
        raise Refusal(422)
    purse.refunded_total += body.amount

def move(purse_id, body, user):
    purse = own(purse_id, user)
    require(body.amount <= purse.balance, 422)
    purse.balance -= body.amount
    purses[body.to].balance += body.amount

def get_purse(purse_id, user):
    return own(purse_id, user)
)";

constexpr const char* api = R"(openapi: 3.0.3
info: {title: Purses, version: '1', description: INTRODUCTION}
paths:
  /purses/{id}/spend:
    post:
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {amount: {type: integer, minimum: 1}}}
      responses: {'200': {description: Spent}, '409': {description: The purse is closed.}}
  /purses/{id}/close:
    post:
      description: Closing is permanent.
      responses: {'200': {description: Closed}, '403': {description: Not your purse.}}
)";

struct Evidence {
  bool has_source = true;
  bool has_description = true;
  std::string introduction = "Purses.";
  bool moves_only_ones = false;
};

std::vector<Proposal> proposals_for(Quirks quirks, const Evidence& evidence = {}) {
  std::string model_text = test::bank_model;
  if (evidence.moves_only_ones) {
    const std::string range = "[1, 30]";
    model_text.replace(model_text.rfind(range), range.size(), "[1, 1]");
  }
  const model::Model model = model::parse_model({"rook.yaml", model_text});
  engine::Context context(model, {}, false);
  engine::Target target(std::make_unique<test::FakeBank>(quirks));
  const search::Settings settings{.seed = 1,
                                  .sequences = 120,
                                  .seconds = 600,
                                  .starting_points = {model.scenarios.front().steps}};
  const auto traffic = search::record(context, target, settings);
  survey::Survey survey;
  if (evidence.has_source) survey.sources.push_back({"bank.py", source});
  std::string text = api;
  text.replace(text.find("INTRODUCTION"), std::strlen("INTRODUCTION"), evidence.introduction);
  const auto description = openapi::parse_description({"openapi.yaml", text});
  return propose_rules({model, survey, evidence.has_description ? &description : nullptr, traffic});
}

TEST_CASE("a correct app gets cited rules, and breaks none") {
  const auto proposals = proposals_for({});
  CHECK(alarms(proposals).empty());

  const auto& floor = proposal(proposals, "purse-balance-never-negative");
  CHECK(floor.basis == Basis::cited);
  CHECK(floor.rule.check == "number(purse.balance) >= 0");
  CHECK(floor.rule.evidence.front() == "bank.py:10: if body.amount > purse.balance:");

  const auto& ceiling = proposal(proposals, "purse-refunded-total-within-paid-total");
  CHECK(ceiling.rule.when == "has(purse.refundedTotal) && purse.refundedTotal != null");
  CHECK(proposal(proposals, "closed-purse-is-final").basis == Basis::cited);
  CHECK(proposal(proposals, "one-at-a-time").rule.scope == Ids{"any"});

  const auto& probe = proposal(proposals, "read_purse_of_another-is-refused").actions.at(0);
  CHECK(probe.expect_refused);
  CHECK(probe.requirements.at(0).owner == model::Requirement::Owner::other);
}

TEST_CASE("every proposal loads with the model that it is for") {
  auto proposals = proposals_for({.forgets_refunds = true});
  const auto status = GENERATE(model::RuleStatus::approved, model::RuleStatus::proposed);
  for (Proposal& one : proposals) {
    one.rule.status = status;
  }
  model::Draft additions;
  add_proposals(additions, proposals);
  const std::string text = model::add_to_model({"rook.yaml", test::bank_model}, additions);
  const model::Model model = model::parse_model({"rook.yaml", text});
  for (const Proposal& one : proposals) {
    INFO(one.rule.id);
    CHECK(model.find_rule(one.rule.id) != nullptr);
  }
}

TEST_CASE("a bug in the traffic is a lead, and not the norm") {
  const auto [quirks, rule] = GENERATE(table<Quirks, std::string>({
      {{.forgets_refunds = true}, "purse-refunded-total-within-paid-total"},
      {{.overdraws = true}, "purse-balance-never-negative"},
      {{.takes_negative_amounts = true}, "spend-checks-its-range"},
      {{.ignores_keys = true}, "spend-counts-once"},
      {{.doubles_own_moves = true}, "move-conserves-balance"},
      {{.spends_when_closed = true}, "no-spend-when-closed"},
      {{.lets_anyone_close = true}, "only-the-owner-may-close"},
  }));
  const auto proposals = proposals_for(quirks);
  CHECK_THAT(alarms(proposals), Catch::VectorContains(rule));
  CHECK_THAT(proposal(proposals, rule).rule.evidence.back(), Catch::Contains("a lead"));
}

TEST_CASE("names and traffic alone cite nothing") {
  const auto proposals =
      proposals_for({.forgets_refunds = true}, {.has_source = false, .has_description = false});
  CHECK(std::ranges::count(proposals, Basis::cited, &Proposal::basis) == 0);
  const auto& lead = proposal(proposals, "purse-refunded-total-within-paid-total");
  CHECK(lead.scenarios.at(0).steps.back().calls.back().action == "refund");
}

TEST_CASE("what the description allows is no rule") {
  const auto proposals =
      proposals_for({.overdraws = true}, {.introduction = "A balance may go negative."});
  CHECK(alarms(proposals).empty());
}

TEST_CASE("a rare exception that the source does not show keeps a rule from being cited") {
  const auto proposals = proposals_for({.charges_above = 27});
  CHECK(alarms(proposals).empty());
  const auto& moves = proposal(proposals, "spend-moves-the-amount");
  CHECK_THAT(moves.rule.check, Catch::Contains("purse.balance"));
  CHECK(moves.basis == Basis::mined);
}

TEST_CASE("a common exception leaves its field out of the rule") {
  const auto proposals = proposals_for({.charges_above = 1});
  CHECK(alarms(proposals).empty());
  const auto& moves = proposal(proposals, "spend-moves-the-amount");
  CHECK(moves.rule.check == "purse.paidTotal == before.purse.paidTotal + params.amount");
  CHECK(moves.basis == Basis::cited);
}

TEST_CASE("an amount that was always 1 is not taken for a count of steps") {
  const auto proposals = proposals_for({}, {.moves_only_ones = true});
  CHECK_THAT(proposal(proposals, "spend-counts-once").rule.check, !Catch::Contains("size("));
}

TEST_CASE("a refusal may be counted") {
  const auto proposals = proposals_for({.counts_failures = true});
  CHECK(proposal(proposals, "refusals-change-nothing").rule.scope ==
        Ids{"open_purse", "refund", "move", "close"});
}

}  // namespace
}  // namespace rook::lawmaker
