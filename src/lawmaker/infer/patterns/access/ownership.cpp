#include "infer/patterns/access/lapses.h"
#include "infer/patterns/access/owner_grounds.h"
#include "infer/patterns/access/parties.h"
#include "infer/patterns/access/probe.h"

// What one user owns is closed to another.
namespace rook::lawmaker::infer {
namespace {

using Owner = model::Requirement::Owner;

const Vocabulary openness("public visibility shared published private");
const Vocabulary edits("cancel close delete remove update edit rename withdraw refund set change");
const Vocabulary rosters(
    "editors members collaborators participants writers shared_with assignees moderators");
const Vocabulary restrictions("only open_to must_be restricted_to");
constexpr std::size_t most_probes_of_a_type = 2;

// `DELETE ... WHERE owner = ?` is often answered alike whether or not it found a row.
std::string check_of_refusal(const Behaviour& behaviour, const Subject& subject) {
  const auto makes_it_gone = [&](const Attempt& attempt) {
    const Value* after = attempt.after(subject.name);
    return attempt.is_foreign(subject.name) || (after != nullptr && is_gone(*after));
  };
  const bool deletes = behaviour.action->request.method == "DELETE" &&
                       behaviour.addresses(subject) &&
                       std::ranges::all_of(behaviour.accepted, makes_it_gone);
  return deletes ? fmt::format("!response.ok || !{}._gone", subject.name) : "!response.ok";
}

// Of an endpoint's grounds, those in its guards, which name one party and no more.
Grounds guarded(Endpoint endpoint, const Shape& shape, bool among_others,
                const Knowledge& knowledge) {
  endpoint.sentences.clear();
  return owner_grounds(endpoint, shape, among_others, knowledge);
}

class TypeRules {
 public:
  TypeRules(const Shape& shape, const model::Role& role, const Knowledge& knowledge, Docket& docket)
      : shape_(shape),
        role_(role),
        knowledge_(knowledge),
        docket_(docket),
        grantors_(grantors(shape, role, knowledge)),
        two_parties_(has_two_parties(shape, role, knowledge)) {}

  void propose() {
    propose_reading();
    for (const Behaviour& behaviour : knowledge_.behaviours) {
      if (std::ranges::count(behaviour.action->roles, role_.name) == 0) continue;
      const auto subjects = behaviour.required(&shape_);
      for (const Subject& subject : subjects) {
        // Of the two accounts in a transfer, the caller's is the one in the path, or the one that
        // pays.
        if (subjects.size() > 1 && !behaviour.addresses(subject) &&
            !takes_money_from(behaviour, subject))
          continue;
        propose_acting(behaviour, subject);
        propose_roster(behaviour, subject);
      }
    }
  }

 private:
  bool may_be_public() const {
    return std::ranges::any_of(shape_.fields,
                               [](const Field& field) { return field.words.has(openness); });
  }

  // A probe has no `when`, so it is only for what nobody else can ever be let in on.
  bool is_private() const { return grantors_.empty() && !may_be_public(); }

  // What another role makes, such as a clerk, may be made for any user. Empty if none does.
  std::string is_made_by_a_peer(const std::string& name) const {
    const auto is_other_maker = [&](const Behaviour& maker) {
      return maker.creates(&shape_) && maker.action->roles != std::vector{role_.name};
    };
    if (std::ranges::none_of(knowledge_.behaviours, is_other_maker)) return "";
    std::vector<Value> peers;
    peers.reserve(static_cast<std::size_t>(role_.count));
    for (int index = 0; index < role_.count; ++index) {
      peers.emplace_back(role_.actor_name(index));
    }
    return is_one_of(name + "._owner", peers);
  }

  void propose_reading() {
    const model::Reader* reader = knowledge_.model.find_reader(shape_.type);
    if (reader == nullptr || reader->requests.front().role) return;
    const model::Request& request = reader->requests.front().request;
    const auto references = request.references();
    const auto names_it = [&](const expr::Reference& one) { return one.path[0] == shape_.type; };
    if (std::ranges::none_of(references, names_it)) return;
    const Endpoint endpoint = knowledge_.endpoint_of(request, "get_" + shape_.type);
    reading_grounds_ = two_parties_ ? guarded(endpoint, shape_, false, knowledge_)
                                    : owner_grounds(endpoint, shape_, false, knowledge_);
    if (!reading_grounds_ && is_kept_out(role_.name, shape_, knowledge_)) {
      reading_grounds_ = query_grounds(endpoint, shape_, knowledge_);
      if (!reading_grounds_ && !two_parties_) reading_grounds_ = refusing_line(endpoint);
    }
    Grounds grounds = reading_grounds_;
    if (!grounds && !two_parties_)
      grounds = lapse_in_reading(endpoint, request, shape_, knowledge_);
    const std::string name = fmt::format("read_{}_of_another", shape_.type);
    if (!grounds || !is_private() || knowledge_.model.find_action(name) != nullptr) return;
    probed_reading_ = request.target.source();
    docket_.consider(refusal_of(
        {.name = name,
         .roles = {role_.name},
         .requirements = {{shape_.type, shape_.type, Owner::other, is_made_by_a_peer(shape_.type)}},
         .request = draft_of(request)},
        fmt::format("{} cannot read another's {}.", with_article(role_.name), spoken(shape_.type)),
        grounds));
  }

  Grounds grounds_of(const Behaviour& behaviour, const Subject& subject) const {
    const bool among_others = behaviour.required().size() > behaviour.required(&shape_).size();
    if (two_parties_) {
      const auto shows_who = [&](const Attempt& attempt) {
        return was_first_party(attempt, subject);
      };
      if (std::ranges::none_of(behaviour.accepted, shows_who)) return {};
      return guarded(behaviour, shape_, among_others, knowledge_);
    }
    Grounds grounds = owner_grounds(behaviour, shape_, among_others, knowledge_);
    // Whoever may not see a thing may not change it either.
    const std::string& method = behaviour.action->request.method;
    const bool is_edit =
        (method != "POST" && !behaviour.only_reads()) || behaviour.words.has(edits);
    if (is_edit && behaviour.addresses(subject) && reading_grounds_ && !may_be_public()) {
      grounds.add(Support::stated, reading_grounds_.citations.front());
    }

    return grounds;
  }

  void propose_acting(const Behaviour& behaviour, const Subject& subject) {
    if (behaviour.only_reads() && behaviour.action->request.target.source() == probed_reading_)
      return;
    Grounds grounds = grounds_of(behaviour, subject);
    if (!grounds && subject.requirement->owner == Owner::self && !two_parties_) {
      grounds = query_grounds(behaviour, shape_, knowledge_);
    } else if (!grounds && !may_be_public()) {
      grounds = lapse_in_acting(behaviour, subject, {&shape_, reading_grounds_, two_parties_},
                                knowledge_);
    }
    if (!grounds || behaviour.accepted.empty()) return;
    const std::string text =
        fmt::format("{} is refused {} on another's {}.", with_article(role_.name), behaviour.name(),
                    spoken(shape_.type));
    if (subject.requirement->owner == Owner::self)
      return propose_probe(behaviour, subject, text, grounds);
    const bool other_roles = behaviour.action->roles.size() > 1;
    docket_.consider({.id = fmt::format("only the owner may {}", behaviour.name()),
                      .text = text,
                      .scope = {behaviour.name()},
                      .when = {other_roles ? is_one_of("actor._role", {role_.name}) : "",
                               is_foreign(subject.name), is_made_by_a_peer(subject.name),
                               subject.was_there(), none_accepted(grantors_)},
                      .check = check_of_refusal(behaviour, subject),
                      .grounds = grounds,
                      .may_always_break = true});
  }

  void propose_probe(const Behaviour& behaviour, const Subject& subject, const std::string& text,
                     const Grounds& grounds) {
    model::DraftAction probe = probe_of(*behaviour.action, behaviour.name() + "_for_another");
    const bool is_tried =
        std::ranges::any_of(knowledge_.model.actions, [&](const model::Action& other) {
          return other.expect_refused && other.request.method == probe.request.method &&
                 other.request.target.source() == probe.request.target;
        });
    if (!is_private() || is_tried || probes_ == most_probes_of_a_type) return;
    probe.roles = {role_.name};
    auto& required =
        *std::ranges::find(probe.requirements, subject.name, &model::DraftRequirement::name);
    required.owner = Owner::other;
    // Deleting what is gone may be accepted from anyone.
    if (required.where.empty()) required.where = subject.is_there();
    if (const std::string by_peer = is_made_by_a_peer(subject.name); !by_peer.empty()) {
      const std::string own = required.where.empty() ? "" : "(" + required.where + ")";
      required.where = conjunction({own, by_peer});
    }
    if (docket_.consider(refusal_of(probe, text, grounds))) ++probes_;
  }

  // Where an entity lists who is let in, nobody else is.
  void propose_roster(const Behaviour& behaviour, const Subject& subject) {
    const auto is_roster = [](const Field& field) {
      return field.kind == Field::Kind::list && field.words.has(rosters) &&
             field.items.size() == 1 && field.items[0].path.empty();
    };
    if (std::ranges::count_if(shape_.fields, is_roster) != 1) return;
    if (subject.requirement->owner == Owner::self || behaviour.action->roles.size() > 1) return;
    const Field& roster = *std::ranges::find_if(shape_.fields, is_roster);
    Grounds grounds;
    for (const Sentence& sentence : behaviour.sentences) {
      const auto restriction = sentence.words.find(restrictions);
      if (!restriction || !sentence.is_unconditional()) continue;
      if (sentence.words.from(restriction->end).find_exact(roster.words)) {
        grounds.add(Support::stated, sentence.citation);
      }
    }
    for (const Guard& guard : behaviour.handler.guards) {
      const bool checks_it =
          guard.test == Guard::Test::outside && phrase_of(guard.right).mentions(roster.words);
      if (checks_it) grounds.add(Support::implied, guard.statement->citation);
    }
    if (!grounds || behaviour.changes(&roster)) return;
    docket_.consider(
        {.id = fmt::format("only {} may {}", roster.name, behaviour.name()),
         .text = fmt::format("The app accepts {} only from the {}'s owner and {}.",
                             behaviour.name(), spoken(shape_.type), spoken(roster.name)),
         .scope = {behaviour.name()},
         .when = {"response.ok", is_foreign(subject.name), subject.was_there(),
                  roster.present_in(subject.before())},
         .check = "actor.id in " + roster.of(subject.before()),
         .grounds = grounds});
  }

  const Shape& shape_;
  const model::Role& role_;
  const Knowledge& knowledge_;
  Docket& docket_;
  std::vector<std::string> grantors_;
  bool two_parties_;
  Grounds reading_grounds_;
  std::string probed_reading_;  // Its path.
  std::size_t probes_ = 0;
};

}  // namespace

void propose_ownership(const Knowledge& knowledge, Docket& docket) {
  for (const Shape& shape : knowledge.shapes) {
    const model::Role* role = owning_role(shape, knowledge);
    if (role != nullptr && !is_among_colleagues(shape, knowledge)) {
      TypeRules(shape, *role, knowledge, docket).propose();
    }
  }
}

}  // namespace rook::lawmaker::infer
