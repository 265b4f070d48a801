#include "serial_oracle.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <span>

#include "leaves.h"
#include "rook/engine/same_call.h"

namespace rook::engine {
namespace {

using model::Builtin;
using Order = std::vector<std::size_t>;

Order listed_order(std::size_t members) {
  Order order(members);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

// The app saying "not now": a correct way to settle a conflict, which no serial order shows.
bool may_count_as_unsent(const Exchange& exchange) {
  const int status = exchange.status;
  return exchange.outcome != Outcome::accepted &&
         (status == 409 || status == 423 || status == 429 || status == 503);
}

// The same entity in another run, among those from before the group. An actor may be missing there,
// if only a rule's reader or a `where` called for it.
const Entity* counterpart(const Entity& entity, const GroupOutcome& run) {
  const auto found = std::ranges::find(run.entities, entity.name, &Entity::name);
  return found != run.entities.end() && found->index < run.before.entities.size() ? &*found
                                                                                  : nullptr;
}

void compare_counts(const GroupOutcome& left, const GroupOutcome& right,
                    std::vector<Difference>& differences) {
  std::map<std::string, std::pair<int, int>> counts;
  for (const Entity& entity : left.entities) {
    if (entity.role == nullptr) ++counts[entity.type].first;
  }
  for (const Entity& entity : right.entities) {
    if (entity.role == nullptr) ++counts[entity.type].second;
  }
  for (const auto& [type, count] : counts) {
    if (count.first == count.second) continue;
    const std::string field = fmt::format("size(all.{})", type);
    differences.push_back({field, field, Value(count.first), Value(count.second)});
  }
}

// Member `m` of `left` is set against member `pairing[m]` of `right`.
std::vector<Difference> compare_outcomes(const GroupOutcome& left, const GroupOutcome& right,
                                         const Order& pairing) {
  std::vector<Difference> differences;
  const std::size_t earlier = left.before.entities.size();
  for (const Entity& entity : std::span(left.entities).first(earlier)) {
    const Entity* other = counterpart(entity, right);
    if (other != nullptr) compare_leaves(entity, entity.value, other->value, differences);
  }
  for (std::size_t member = 0; member < pairing.size(); ++member) {
    const auto& ours = left.captured[member];
    const auto& theirs = right.captured[pairing[member]];
    for (std::size_t capture = 0; capture < std::min(ours.size(), theirs.size()); ++capture) {
      const Entity& entity = left.entities[ours[capture]];
      const Entity& other = right.entities[theirs[capture]];
      if (entity.index < earlier && entity.name == other.name) continue;
      compare_leaves(entity, entity.value, other.value, differences);
    }
  }
  compare_counts(left, right, differences);
  // Which of two members made an entity that both captured is rook's bookkeeping, not the app's.
  std::erase_if(differences, [](const Difference& one) { return one.field.ends_with("._owner"); });
  return differences;
}

std::vector<Difference> compare_beginnings(const GroupOutcome& left, const GroupOutcome& right) {
  std::vector<Difference> differences;
  for (const Entity& entity : std::span(left.entities).first(left.before.entities.size())) {
    const Entity* other = counterpart(entity, right);
    if (other == nullptr) continue;
    compare_leaves(entity, left.before.entities[entity.index], right.before.entities[other->index],
                   differences);
  }
  return differences;
}

bool same_steps_accepted(const GroupOutcome& left, const GroupOutcome& right) {
  return left.accepted_before == right.accepted_before &&
         left.accepted.size() == right.accepted.size();
}

std::size_t distance(const GroupOutcome& group, const SerialOrder& view) {
  constexpr std::size_t outweighs_any_leaves = 1 << 20;
  return (view.accepted == group.accepted ? 0 : outweighs_any_leaves) + view.differences.size();
}

Value describe_run(const std::vector<bool>& accepted, const std::vector<Difference>& differences,
                   std::optional<Value> Difference::*side) {
  Value::List answers;
  for (const bool one : accepted) {
    answers.emplace_back(one);
  }
  Value::Map fields{{"accepted", std::move(answers)}};
  for (const Difference& difference : differences) {
    if (model::lookup(fields, difference.location) != nullptr) continue;
    fields.emplace_back(difference.location, (difference.*side).value_or(Value()));
  }
  return fields;
}

}  // namespace

bool SerialOracle::are_identical(std::size_t left, std::size_t right) const {
  return same_call(steps_.back().calls[left], steps_.back().calls[right]);
}

std::vector<Order> SerialOracle::distinct_orders(const GroupOutcome& group,
                                                 const StepRecord& record) const {
  const std::size_t size = group.accepted.size();
  const auto first_twin = [&](std::size_t member) {
    std::size_t twin = 0;
    while (!are_identical(twin, member)) {
      ++twin;
    }
    return twin;
  };

  std::vector<Order> orders;
  std::set<Order> seen;
  for (unsigned left_out = 0; left_out < 1U << size; ++left_out) {
    Order order;
    bool is_allowed = true;
    for (std::size_t member = 0; member < size; ++member) {
      if ((left_out >> member & 1U) == 0) {
        order.push_back(member);
      } else {
        is_allowed = is_allowed && may_count_as_unsent(record.exchanges[member]);
      }
    }
    if (!is_allowed) continue;
    do {
      Order shape(order.size());
      std::ranges::transform(order, shape.begin(), first_twin);
      if (seen.insert(shape).second) orders.push_back(order);
    } while (std::ranges::next_permutation(order).found);
  }
  // The likeliest first: a member that was accepted probably got there before one that was not.
  std::ranges::stable_partition(orders, [&](const Order& order) {
    return order.empty() || group.accepted[first_twin(order.front())] ||
           group.accepted[order.front()];
  });
  return orders;
}

const GroupOutcome* SerialOracle::run(const SerialPlan& plan) {
  auto outcome = runner_(steps_, plan);
  if (!outcome) return nullptr;

  auto& runs = runs_[plan.members];
  for (const GroupOutcome& earlier : runs) {
    if (!same_steps_accepted(earlier, *outcome)) continue;
    auto differences = compare_beginnings(earlier, *outcome);
    if (earlier.accepted == outcome->accepted) {
      const auto after = compare_outcomes(earlier, *outcome, listed_order(earlier.accepted.size()));
      differences.insert(differences.end(), after.begin(), after.end());
    }
    for (const Difference& difference : differences) {
      unstable_.add_varying(difference);
    }
  }
  runs.push_back(std::move(*outcome));
  return &runs.back();
}

void SerialOracle::run_ahead() {
  run({.step = steps_.size() - 1, .members = listed_order(steps_.back().calls.size())});
}

// Identical members may have won in either order, so the serial run is seen from its best side.
SerialOrder SerialOracle::closest_view(const GroupOutcome& group, const Order& order,
                                       const GroupOutcome& serial) const {
  std::optional<SerialOrder> closest;
  const Order members = listed_order(group.accepted.size());
  Order pairing = members;
  do {
    const auto is_twin = [&](std::size_t member) { return are_identical(member, pairing[member]); };
    if (!std::ranges::all_of(members, is_twin)) continue;
    SerialOrder view{.members = order, .differences = compare_outcomes(group, serial, pairing)};
    drop_unstable(view.differences, unstable_, Builtin::serializable);
    for (const std::size_t paired : pairing) {
      view.accepted.push_back(serial.accepted[paired]);
    }
    if (!closest || distance(group, view) < distance(group, *closest)) closest = std::move(view);
  } while (std::ranges::next_permutation(pairing).found);
  return *closest;
}

bool SerialOracle::began_alike(const GroupOutcome& group, const GroupOutcome& serial) const {
  if (!same_steps_accepted(group, serial)) return false;
  auto differences = compare_beginnings(group, serial);
  drop_unstable(differences, unstable_, Builtin::serializable);
  return differences.empty();
}

bool SerialOracle::matches_any(const GroupOutcome& group) const {
  for (const auto& [order, runs] : runs_) {
    for (const GroupOutcome& serial : runs) {
      if (!same_steps_accepted(group, serial)) continue;
      if (distance(group, closest_view(group, order, serial)) == 0) return true;
    }
  }
  return false;
}

SerialOracle::Judgement SerialOracle::judge(const GroupOutcome& group, const StepRecord& record) {
  if (matches_any(group)) return {.checked = true};
  const auto orders = distinct_orders(group, record);

  // A second run of an order shows which fields differ anyway. The pauses give a timer in the app
  // the chance that it had during the group, before the members and between them.
  const auto pause = group.age + std::chrono::milliseconds(1);
  const std::vector<SerialPlan> rounds{{}, {.pause_before = pause}, {.pause_between = pause}};
  for (SerialPlan plan : rounds) {
    plan.step = steps_.size() - 1;
    for (const Order& order : orders) {
      plan.members = order;
      const GroupOutcome* serial = run(plan);
      if (serial == nullptr || !same_steps_accepted(group, *serial)) return {};
      if (matches_any(group)) return {.checked = true};
    }
  }
  for (const auto& [order, runs] : runs_) {
    const auto is_alike = [&](const GroupOutcome& serial) { return began_alike(group, serial); };
    if (!std::ranges::all_of(runs, is_alike)) return {};
  }
  return {.checked = true, .broken = explain(group, orders)};
}

Break SerialOracle::explain(const GroupOutcome& group, const std::vector<Order>& orders) const {
  Break broken{.step = group.step,
               .explanation = "no one-at-a-time order of these requests ends the same way"};
  std::vector<Difference> everything;
  Value::List serial_runs;
  for (const Order& order : orders) {
    const SerialOrder view = closest_view(group, order, runs_.at(order).front());
    everything.insert(everything.end(), view.differences.begin(), view.differences.end());
    // Only where the same members were accepted could drift alone explain the difference.
    const bool is_nearest =
        view.accepted == group.accepted &&
        (broken.differences.empty() || view.differences.size() < broken.differences.size());
    if (is_nearest) broken.differences = view.differences;

    const Value members = Value::Map{{"order", Value::List(order.begin(), order.end())}};
    serial_runs.push_back(
        overlay(members, describe_run(view.accepted, view.differences, &Difference::right)));
  }
  broken.observed =
      Value::Map{{"together", describe_run(group.accepted, everything, &Difference::left)},
                 {"one_at_a_time", std::move(serial_runs)}};
  return broken;
}

}  // namespace rook::engine
