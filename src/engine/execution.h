#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <vector>

#include "referee.h"
#include "rook/engine/executor.h"
#include "rook/support/interrupt.h"

namespace rook::engine {

// What a group's members did, sent together or one at a time.
struct GroupOutcome {
  std::size_t step = 0;
  std::vector<const model::Rule*> rules;  // Those that ask for it to be judged.
  std::vector<bool> accepted_before;      // For each call of the steps before it.
  Snapshot before;
  std::vector<Entity> entities;                    // Afterwards.
  std::vector<bool> accepted;                      // By member.
  std::vector<std::vector<std::size_t>> captured;  // By member: indexes into `entities`.
  std::chrono::microseconds age{};                 // Of the sequence, when all had answered.
};

// Sends the members of one group one at a time instead, and ends the sequence there.
struct SerialPlan {
  std::size_t step = 0;
  std::vector<std::size_t> members;
  std::chrono::microseconds pause_before{};
  std::chrono::microseconds pause_between{};
  std::chrono::microseconds pause_after{};
};

// One run of one sequence.
class Execution : public Situation {
 public:
  Execution(Context& context, Target& target, http::Transport& transport, const RuleSet& rules,
            const RunOptions& options, const SerialPlan* serial = nullptr);

  Trace run(StepSource& source);
  // Does what `run` does before its first step, then sets these actors up.
  Trace set_up_only(const std::vector<model::ActorId>& actors);
  // Reads, and checks the state rules, with no step.
  Trace look_only();
  // After `run`: sets up the actors of a step without running it, then reads again and again and
  // learns what changes, until `is_enough` or `patience` ends.
  void watch(const model::Step& withheld, std::chrono::milliseconds settle,
             std::chrono::microseconds patience, const std::function<bool()>& is_enough);

  std::vector<GroupOutcome>& groups() { return groups_; }
  UnstableFields& unstable() { return options_.alone ? context_.unstable : own_unstable_; }

  const World& world() const override { return world_; }
  bool admits(const model::Requirement& requirement, const std::string& candidate,
              const model::Call& call) override;

 private:
  void reset_app();
  void run_steps(StepSource& source);
  void run_step(StepRecord record, StepSource& source);
  void finish_step(StepSource& source);
  void stop(const Stopped& stopped);
  void notice_if_down(std::optional<http::Failure> failure);
  Moment moment() const { return {trace_.steps.back(), sent_, before_}; }

  // Takes out what cannot run now; false if nothing is left.
  bool keep_runnable(StepRecord& record);
  bool can_bind(const model::Call& call);
  // An entity, or an actor, who is set up and read if new.
  const Entity* resolve(const std::string& name);
  SentCall bind(model::Call& call);

  void send_calls(StepRecord& record, std::vector<SentCall> calls);
  std::vector<Reply> send_serially(std::vector<Outgoing>& members);
  void capture(model::Call& call, SentCall& sent, const Outgoing& outgoing,
               const model::Named<std::string>& stored_names);
  bool was_just_deleted(const Entity& entity) const;
  void send_again(StepRecord& record);
  void keep_group_outcome();
  void set_aside_breaks(const Entity& replaced, std::size_t breaks_before);
  void let_the_past_settle(const model::Step& step);
  bool is_serial_step() const;

  Context& context_;
  Target& target_;
  http::Transport& transport_;
  const RuleSet& rules_;
  const RunOptions& options_;
  const SerialPlan* serial_;
  Clock::time_point started_ = Clock::now();

  UnstableFields own_unstable_;
  World world_;
  Trace trace_;
  Messenger messenger_;
  Readings readings_;
  Referee referee_;

  Snapshot before_;
  std::vector<SentCall> sent_;          // Of the latest request step.
  std::optional<Outgoing> repeatable_;  // What a retry would send now.
  std::vector<GroupOutcome> groups_;
};

}  // namespace rook::engine
