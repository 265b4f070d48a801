#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "learning/lesson.h"
#include "planning/plan.h"
#include "rook/engine/executor.h"
#include "rook/search/guidance.h"

namespace rook::search {

// What may run at the same time as a sequence; each level allows less than the one before.
enum class Isolation : std::uint8_t { shared_instance, own_instance, only_one };

struct Finished {
  Plan plan;
  engine::Trace trace;
  std::vector<Lesson> lessons;
  Isolation isolation = Isolation::only_one;  // What it really had.
  std::exception_ptr thrown;
};

// Runs plans on worker threads, spread over the instances. Only one thread calls it.
class Pool {
 public:
  Pool(engine::Context& context, engine::Target& first, const Guidance& guidance, int workers);
  ~Pool();

  void set_rules(std::shared_ptr<const engine::RuleSet> rules);
  Isolation isolation() const { return isolation_; }
  void set_isolation(Isolation isolation);
  void add_instance(std::unique_ptr<app::Instance> instance);
  int instances() const { return static_cast<int>(lanes_.size()); }

  void submit(Plan plan);
  // Empty if it is not done within `patience`.
  std::optional<Finished> take(std::size_t index, std::chrono::milliseconds patience);
  // Starts nothing more, cancels what still runs after `grace`, and gives up all results in order.
  std::vector<Finished> drain(std::chrono::milliseconds grace);
  // The steps of finished sequences that found the app down, and are not yet taken.
  std::vector<model::Sequence> sequences_cut_short();

  // While one exists, no worker runs. What was under way starts over.
  class Pause {
   public:
    explicit Pause(Pool& pool);
    ~Pause();
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;

    engine::Executor& executor() { return *executor_; }
    Finished run(const Plan& plan);

   private:
    Pool& pool_;
    std::unique_ptr<engine::Executor> executor_;
  };

 private:
  struct Lane {
    engine::Target* target = nullptr;
    std::vector<std::unique_ptr<engine::Executor>> spare_executors;
    int running = 0;
    bool is_reserved = false;
  };

  struct Job {
    Lane* lane = nullptr;
    Isolation isolation = Isolation::only_one;
  };

  void work();
  void run_next(Lane& lane, std::unique_lock<std::mutex>& lock);
  Lane* lane_for_next();
  std::unique_ptr<engine::Executor> borrow_executor(Lane& lane);
  Finished run(engine::Executor& executor, Plan plan, const engine::RuleSet& rules,
               const engine::RunOptions& options);

  engine::Context& context_;
  const Guidance& guidance_;
  std::vector<std::unique_ptr<engine::Target>> added_targets_;

  std::mutex mutex_;
  std::condition_variable work_ready_;
  std::condition_variable work_done_;
  std::deque<Lane> lanes_;
  std::shared_ptr<const engine::RuleSet> rules_;
  Isolation isolation_ = Isolation::shared_instance;
  std::map<std::size_t, Plan> waiting_;
  std::list<Job> running_;
  std::map<std::size_t, Finished> finished_;
  std::size_t awaited_ = 0;
  bool is_paused_ = false;
  bool is_closing_ = false;
  std::atomic<bool> cancelled_ = false;
  std::vector<std::jthread> workers_;
};

}  // namespace rook::search
