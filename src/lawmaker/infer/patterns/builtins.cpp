#include "infer/patterns/patterns.h"

namespace rook::lawmaker::infer {
namespace {

const Vocabulary failures("fail decline wrong invalid incorrect reject refuse unsuccessful");
const Vocabulary bookkeeping("record count log lock mark store save keep");
const Vocabulary failure_counters(
    "attempt fail failure decline tries strike lock error audit log history event last");
const Vocabulary looseness("last_write_wins eventually asynchronous in_the_background");
const Vocabulary storage(
    "sqlite sqlite3 sqlalchemy postgres psycopg mysql mongoose mongodb prisma sequelize knex gorm "
    "typeorm jdbc jpa journal fsync create_table");

constexpr int status_queued = 202;
constexpr int payment_declined = 402;

// Why the builtin does not hold for the action; empty if it does.
using Exemption = std::string (*)(const Behaviour&, const Knowledge&);

std::string relays_failures(const Behaviour& behaviour, const Knowledge& /*knowledge*/) {
  for (const Attempt& attempt : behaviour.attempts) {
    const std::string status = std::to_string(attempt.call().status.value_or(0));
    if (status.starts_with('5') && status != "500" && behaviour.documents(status)) {
      return fmt::format("description, {}: lists the reply {}", behaviour.place, status);
    }
  }
  return "";
}

// The first field that the refused step changed and that is there to keep track of failures.
const Field* noted_failure(const Attempt& attempt, const Knowledge& knowledge) {
  for (const engine::Entity& entity : attempt.moment->step().entities) {
    const Shape* shape = knowledge.shape_of(entity.type);
    const Value* before = attempt.moment->before(entity.name);
    if (shape == nullptr || before == nullptr || *before == entity.value) continue;
    for (const Field& field : shape->fields) {
      const Value* now = field.in(&entity.value);
      const Value* then = field.in(before);
      if (field.restless || now == nullptr || (then != nullptr && *then == *now)) continue;
      const bool marked_failed =
          field.is_status() && now->is_text() &&
          (attempt.call().status == payment_declined || Phrase(now->as_text()).has(failures));
      if (marked_failed || field.words.has(failure_counters)) return &field;
    }
  }
  return nullptr;
}

std::string records_refusals(const Behaviour& behaviour, const Knowledge& knowledge) {
  for (const Sentence& sentence : behaviour.sentences) {
    const auto failure = sentence.words.find(failures);
    if (!failure || sentence.words.has(vocabulary::negations)) continue;
    if (sentence.words.from(failure->end).has(bookkeeping)) return sentence.citation;
  }
  for (const Attempt& attempt : behaviour.attempts) {
    if (attempt.call().ok) continue;
    if (const Field* field = noted_failure(attempt, knowledge)) {
      return fmt::format("traffic: a refused {} is noted in {}", behaviour.name(), field->name);
    }
  }
  return "";
}

std::string settles_later(const Behaviour& behaviour, const Knowledge& /*knowledge*/) {
  for (const Sentence& sentence : behaviour.sentences) {
    if (sentence.words.has(looseness)) return sentence.citation;
  }
  const auto is_queued = [](const Attempt& attempt) {
    return attempt.call().status == status_queued;
  };
  if (std::ranges::any_of(behaviour.accepted, is_queued)) {
    return fmt::format("traffic: {} is answered 202, so its work comes later", behaviour.name());
  }
  return "";
}

Proposal builtin(model::Builtin check, std::string id, std::string text, std::string reason) {
  return {.rule = {.id = std::move(id),
                   .text = std::move(text),
                   .kind = model::RuleKind::builtin,
                   .scope = {"any"},
                   .check = std::string(to_string(check)),
                   .evidence = {std::move(reason)}},
          .basis = Proposal::Basis::builtin};
}

void add_around(Proposal proposal, Exemption exemption, const Knowledge& knowledge,
                Docket& docket) {
  std::vector<std::string> covered;
  std::vector<std::string> exempt;
  for (const Behaviour& behaviour : knowledge.behaviours) {
    const std::string reason = exemption(behaviour, knowledge);
    (reason.empty() ? covered : exempt).push_back(behaviour.name());
    if (!reason.empty()) proposal.rule.evidence.push_back(reason);
  }
  if (!exempt.empty()) {
    proposal.rule.scope = covered;
    proposal.rule.text += fmt::format(" This leaves out {}.", listed(exempt, "and"));
  }
  if (!proposal.rule.scope.empty()) docket.add(std::move(proposal));
}

}  // namespace

void propose_builtins(const Knowledge& knowledge, Docket& docket) {
  using model::Builtin;
  add_around(
      builtin(Builtin::no_server_error, "no-server-error", "No request ends in a server error.",
              "builtin: a request that the app cannot serve deserves a 4xx"),
      relays_failures, knowledge, docket);
  add_around(builtin(Builtin::refused_changes_nothing, "refusals-change-nothing",
                     "A refused request leaves everything as it was.",
                     "builtin: a client that is refused takes it that nothing happened"),
             records_refusals, knowledge, docket);
  add_around(builtin(Builtin::serializable, "one-at-a-time",
                     "Requests that arrive together act as if they came one after another.",
                     "builtin: any other outcome is a race"),
             settles_later, knowledge, docket);
  if (const Statement* store = knowledge.code.find(storage)) {
    docket.add(builtin(Builtin::durable, "survives-a-restart",
                       "What the app has confirmed is still there after a crash.",
                       store->citation));
  }
}

}  // namespace rook::lawmaker::infer
