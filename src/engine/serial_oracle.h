#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "execution.h"

namespace rook::engine {

// A one-at-a-time order of a group's members, beside the group's own outcome.
struct SerialOrder {
  std::vector<std::size_t> members;     // In the order sent. Any other was left out.
  std::vector<bool> accepted;           // By member.
  std::vector<Difference> differences;  // Left is the group, right is this order.
};

// Decides `serializable` for one group, by really running its members one at a time.
class SerialOracle {
 public:
  // Runs the steps on fresh entities; empty if they did not reach the end of the group.
  using Runner =
      std::function<std::optional<GroupOutcome>(const model::Sequence&, const SerialPlan&)>;

  struct Judgement {
    bool checked = false;
    std::optional<Break> broken;
  };

  // The group is the last of `steps`.
  SerialOracle(UnstableFields& unstable, Runner runner, model::Sequence steps)
      : unstable_(unstable), runner_(std::move(runner)), steps_(std::move(steps)) {}

  // Runs the listed order ahead of the group, so that a clock that ticks around the group's own run
  // differs between two serial runs too.
  void run_ahead();
  Judgement judge(const GroupOutcome& group, const StepRecord& record);

 private:
  using Order = std::vector<std::size_t>;

  const GroupOutcome* run(const SerialPlan& plan);
  bool are_identical(std::size_t left, std::size_t right) const;
  std::vector<Order> distinct_orders(const GroupOutcome& group, const StepRecord& record) const;
  SerialOrder closest_view(const GroupOutcome& group, const Order& order,
                           const GroupOutcome& serial) const;
  bool began_alike(const GroupOutcome& group, const GroupOutcome& serial) const;
  bool matches_any(const GroupOutcome& group) const;
  Break explain(const GroupOutcome& group, const std::vector<Order>& orders) const;

  UnstableFields& unstable_;
  Runner runner_;
  model::Sequence steps_;
  std::map<Order, std::vector<GroupOutcome>> runs_;
};

}  // namespace rook::engine
