#include "infer/patterns/amounts/running_sum.h"
#include "infer/patterns/patterns.h"

// A parent's total follows its children: one that is called off gives its share back, and one that
// is changed moves the total by the difference.
namespace rook::lawmaker::infer {
namespace {

constexpr std::size_t fewest_children_samples = 2;

const Vocabulary returning("back refund release restore restock return free");
const Vocabulary forfeits("forfeit penalty fee non_refundable nonrefundable later separately");
const Vocabulary called_off("cancelled withdrawn released rejected declined voided");
const Vocabulary turned_down("rejected declined voided");

// The steps of one action that ended a new child, or changed its amount.
struct Conduct {
  const Behaviour* behaviour = nullptr;
  Subject child;
  bool ends_it = false;
  Phrase end;  // The state that it leaves the child in; empty if it is gone.
  std::size_t steps = 0;
  std::size_t followed = 0;
  std::size_t ignored = 0;

  bool always_follows() const { return steps >= fewest_children_samples && followed == steps; }
  bool always_ignores() const { return steps >= fewest_children_samples && ignored == steps; }
};

class Brood {
 public:
  Brood(const Shape& child, const Knowledge& knowledge)
      : child_(child),
        status_(child.status()),
        knowledge_(knowledge),
        sums_(running_sums_of(child, knowledge)) {
    for (const Behaviour& maker : knowledge.behaviours) {
      if (!maker.creates(&child) || maker.accepted.empty() || status_ == nullptr) continue;
      const Value* first = status_->in(maker.accepted.front().after(child.type));
      if (first != nullptr) first_state_ = *first;
    }
  }

  void propose(Docket& docket) const {
    for (const RunningSum& sum : sums_) {
      for (const Conduct& conduct : conducts_towards(sum)) {
        if (!conduct.always_follows() && !conduct.always_ignores()) continue;
        Candidate candidate = candidate_of(conduct, sum);
        candidate.grounds =
            conduct.always_follows() ? keeping_grounds(conduct, sum) : lapse_grounds(conduct, sum);
        // With nothing to say that it should, giving nothing back is a lead at most.
        candidate.only_as_lead = true;
        candidate.may_always_break = conduct.ends_it && conduct.end.has(called_off);
        if (candidate.grounds.support == Support::stated) candidate.may_always_break = true;
        docket.consider(candidate);
      }
    }
  }

 private:
  // Later states may have rules of their own, such as no refund after shipping.
  bool is_new(const Value* entity) const {
    if (entity == nullptr || is_gone(*entity)) return false;
    return status_ == nullptr ||
           (status_->in(entity) != nullptr && *status_->in(entity) == first_state_);
  }

  Phrase state_of(const Value& entity) const {
    const Value* state = status_ != nullptr && !is_gone(entity) ? status_->in(&entity) : nullptr;
    return Phrase(state != nullptr && state->is_text() ? state->as_text() : "");
  }

  void take_in(Conduct& conduct, const Attempt& attempt, const RunningSum& sum) const {
    const Value* before = attempt.before(conduct.child.name);
    const Value* after = attempt.after(conduct.child.name);
    const auto change = sum.change_in(attempt);
    if (!is_new(before) || after == nullptr || !change) return;
    const bool is_ended = is_gone(*after) || state_of(*after).has(vocabulary::dead_states);
    if (is_ended != conduct.ends_it || (!is_ended && !is_new(after))) return;
    const auto then = sum.share_of(before);
    const auto now = is_ended ? Number(0) : sum.share_of(after);
    if (!then || !now || *then == *now) return;
    conduct.end = state_of(*after);
    ++conduct.steps;
    if (*change == *now - *then) ++conduct.followed;
    if (*change == Number(0)) ++conduct.ignored;
  }

  std::vector<Conduct> conducts_towards(const RunningSum& sum) const {
    std::vector<Conduct> conducts;
    for (const Behaviour& behaviour : knowledge_.behaviours) {
      const auto subjects = behaviour.required(&child_);
      if (subjects.size() != 1 || behaviour.creates(&child_)) continue;
      for (const bool ends_it : {true, false}) {
        Conduct conduct{&behaviour, subjects[0], ends_it};
        for (const Attempt& attempt : behaviour.accepted) {
          take_in(conduct, attempt, sum);
        }
        if (conduct.steps > 0) conducts.push_back(conduct);
      }
    }
    return conducts;
  }

  // The one line that moves the total, if it does so in every case and by the plain amount.
  static Grounds keeping_grounds(const Conduct& conduct, const RunningSum& sum) {
    const auto writers = conduct.behaviour->handler.writers_of(sum.total->key);
    Grounds grounds;
    if (writers.size() != 1 || has_any(writers[0]->tokens, {"min", "max", "*", "/", "?", "if"})) {
      return grounds;
    }
    const bool is_conditional = writers[0]->parent != nullptr &&
                                has_any(writers[0]->parent->tokens, {"if", "elif", "else"});
    if (!is_conditional && conduct.behaviour->handler.find(forfeits) == nullptr) {
      grounds.add(Support::implied, writers[0]->citation);
    }
    return grounds;
  }

  static void cite_writers(Grounds& grounds, const Conduct& conduct, const RunningSum& sum) {
    for (const Statement* writer : conduct.behaviour->handler.writers_of(sum.total->key)) {
      grounds.add(Support::stated, writer->citation);
    }
  }

  // The app may square it in another step or another field, or say that it keeps the share.
  bool may_be_meant(const Conduct& conduct, const RunningSum& sum) const {
    const Behaviour& behaviour = *conduct.behaviour;
    const auto squares_it_later = [&](const Behaviour& other) {
      return std::ranges::any_of(other.accepted, [&](const Attempt& attempt) {
        const Value* before =
            other.required(&child_).empty() ? nullptr : attempt.before(child_.type);
        return before != nullptr && conduct.end.size() > 0 &&
               state_of(*before).find_exact(conduct.end) &&
               sum.change_in(attempt).value_or(Number(0)) * sum.sign < Number(0);
      });
    };
    const auto is_squared_in = [&](const Field* field) {
      return behaviour.changes(field) && std::ranges::count(sums_, field, &RunningSum::total) == 0;
    };
    const auto says_so = [](const Sentence& sentence) {
      const Phrase& words = sentence.words;
      const bool denies = words.has(returning) && words.has(vocabulary::negations);
      return words.has(forfeits) || (denies && !sentence.is_refusal());
    };
    const auto has_its_cases = [](const Statement* writer) { return !is_switchable(*writer); };
    return (conduct.ends_it && std::ranges::any_of(knowledge_.behaviours, squares_it_later)) ||
           std::ranges::any_of(sum.holder->quantities(), is_squared_in) ||
           std::ranges::any_of(behaviour.sentences, says_so) ||
           std::ranges::any_of(behaviour.handler.writers_of(sum.total->key), has_its_cases);
  }

  // Whether what another ending gives back is owed after this one too.
  static bool owes_the_same(const Conduct& conduct, const RunningSum& sum) {
    // A changed amount that is given back in full would make value out of nothing.
    if (!conduct.ends_it) return true;
    if (sum.total->words.has(vocabulary::money)) return conduct.end.has(turned_down);
    return conduct.end.size() == 0 || conduct.end.has(called_off);
  }

  // What says that the total should move, where the traffic shows that it does not.
  Grounds lapse_grounds(const Conduct& conduct, const RunningSum& sum) const {
    Grounds grounds;
    if (may_be_meant(conduct, sum)) return grounds;
    cite_writers(grounds, conduct, sum);
    for (const Conduct& other : conducts_towards(sum)) {
      if (other.ends_it && other.always_follows() && owes_the_same(conduct, sum)) {
        cite_writers(grounds, other, sum);
      }
    }
    if (!conduct.ends_it) return grounds;
    for (const Sentence& sentence : conduct.behaviour->sentences) {
      const Phrase& words = sentence.words;
      if (sentence.is_refusal() || !sentence.is_unconditional() || !words.has(returning)) continue;
      if (words.mentions(sum.total->words)) grounds.add(Support::stated, sentence.citation);
    }
    if (sum.amount != nullptr && !sum.total->words.has(vocabulary::records))
      cite_count(grounds, conduct, sum);
    return grounds;
  }

  // A child that is no longer counted should no longer be added up.
  void cite_count(Grounds& grounds, const Conduct& conduct, const RunningSum& sum) const {
    for (const RunningSum& count : sums_) {
      const bool is_its_count = count.amount == nullptr && count.holder == sum.holder &&
                                count.sign == sum.sign && count.total->words.mentions(child_.words);
      if (!is_its_count) continue;
      for (const Conduct& other : conducts_towards(count)) {
        if (other.behaviour == conduct.behaviour && other.always_follows()) {
          cite_writers(grounds, other, count);
        }
      }
    }
  }

  // That the child stood as it was made, and has ended or stayed as it did in the traffic.
  std::vector<std::string> conditions_of(const Conduct& conduct, const RunningSum& sum) const {
    const Subject& child = conduct.child;
    std::vector<std::string> when{"response.ok", child.was_there()};
    const bool is_deleted = conduct.ends_it && conduct.end.size() == 0;
    when.push_back(is_deleted ? child.name + "._gone" : child.is_there());
    if (status_ != nullptr) {
      std::vector<Value> states = status_->values;
      std::erase_if(states, [&](const Value& state) {
        return Phrase(state.as_text()).words() != conduct.end.words();
      });
      when.push_back(status_->present_in(child.before()));
      when.push_back(is_one_of(status_->of(child.before()), {first_state_}));
      if (!is_deleted) when.push_back(is_one_of(status_->of(child.name), states));
    }
    std::vector<std::string> deleters;
    for (const Behaviour& behaviour : knowledge_.behaviours) {
      const auto deletes_it = [&](const Subject& holder) { return behaviour.addresses(holder); };
      if (behaviour.action->request.method != "DELETE") continue;
      if (std::ranges::any_of(behaviour.required(sum.holder), deletes_it)) {
        deleters.push_back(behaviour.name());
      }
    }
    when.push_back(none_accepted(deleters));
    return when;
  }

  Candidate candidate_of(const Conduct& conduct, const RunningSum& sum) const {
    const Subject& child = conduct.child;
    const std::string& action = conduct.behaviour->name();
    const std::string total =
        fmt::format("the {}'s {}", spoken(sum.holder->type), spoken(sum.total->name));
    const std::string then = sum.amount != nullptr ? sum.amount->of(child.before()) : "1";
    const std::string share = sum.amount != nullptr ? fmt::format("the {}'s {}", spoken(child.name),
                                                                  spoken(sum.amount->name))
                                                    : "one";
    Candidate candidate{.id = fmt::format("{} follows {}", sum.total->name, action),
                        .scope = {action},
                        .when = conditions_of(conduct, sum)};
    if (conduct.ends_it) {
      candidate.text = fmt::format("An accepted {} {} {} again by {}.", action,
                                   sum.sign > 0 ? "lowers" : "raises", total, share);
      candidate.check = fmt::format("{} == {}{}", sum.change(), sum.sign > 0 ? "-" : "", then);
    } else {
      const std::string now = sum.amount->of(child.name);
      candidate.text = fmt::format("When {} changes {}, {} follows.", action, share, total);
      candidate.check = fmt::format("{} == {} - {}", sum.change(), sum.sign > 0 ? now : then,
                                    sum.sign > 0 ? then : now);
    }
    return candidate;
  }

  const Shape& child_;
  const Field* status_;
  const Knowledge& knowledge_;
  std::vector<RunningSum> sums_;
  Value first_state_;
};

}  // namespace

void propose_children(const Knowledge& knowledge, Docket& docket) {
  for (const Shape& child : knowledge.shapes) {
    Brood(child, knowledge).propose(docket);
  }
}

}  // namespace rook::lawmaker::infer
