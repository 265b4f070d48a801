#include "running/pool.h"

#include <algorithm>

#include "choosing/generator.h"

namespace rook::search {

Pool::Pool(engine::Context& context, engine::Target& first, const Guidance& guidance, int workers)
    : context_(context), guidance_(guidance) {
  lanes_.push_back({.target = &first});
  for (int worker = 0; worker < workers; ++worker) {
    workers_.emplace_back([this] { work(); });
  }
}

Pool::~Pool() {
  {
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
    cancelled_ = true;
  }
  work_ready_.notify_all();
  workers_.clear();
}

void Pool::set_rules(std::shared_ptr<const engine::RuleSet> rules) {
  const std::lock_guard lock(mutex_);
  rules_ = std::move(rules);
}

void Pool::set_isolation(Isolation isolation) {
  const std::lock_guard lock(mutex_);
  isolation_ = isolation;
}

void Pool::add_instance(std::unique_ptr<app::Instance> instance) {
  const std::lock_guard lock(mutex_);
  added_targets_.push_back(std::make_unique<engine::Target>(std::move(instance)));
  if (!lanes_.front().target->keeps_connections())
    added_targets_.back()->stop_keeping_connections();
  lanes_.push_back({.target = added_targets_.back().get()});
  work_ready_.notify_all();
}

void Pool::submit(Plan plan) {
  const std::lock_guard lock(mutex_);
  const std::size_t index = plan.index;
  waiting_.emplace(index, std::move(plan));
  if (running_.size() < workers_.size() && lane_for_next() != nullptr) work_ready_.notify_one();
}

std::optional<Finished> Pool::take(std::size_t index, std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  awaited_ = index;
  if (!work_done_.wait_for(lock, patience, [&] { return finished_.contains(index); })) {
    return std::nullopt;
  }
  return std::move(finished_.extract(index).mapped());
}

std::vector<Finished> Pool::drain(std::chrono::milliseconds grace) {
  std::unique_lock lock(mutex_);
  is_closing_ = true;
  work_done_.wait_for(lock, grace, [&] { return running_.empty(); });
  cancelled_ = true;
  work_done_.wait(lock, [&] { return running_.empty(); });

  std::vector<Finished> results;
  for (auto& [index, finished] : std::exchange(finished_, {})) {
    results.push_back(std::move(finished));
  }
  return results;
}

std::vector<model::Sequence> Pool::sequences_cut_short() {
  const std::lock_guard lock(mutex_);
  std::vector<model::Sequence> sequences;
  for (const auto& [index, finished] : finished_) {
    if (finished.trace.health != app::Health::up) sequences.push_back(finished.trace.sequence());
  }
  return sequences;
}

Pool::Lane* Pool::lane_for_next() {
  if (is_paused_ || waiting_.empty()) return nullptr;
  if (isolation_ == Isolation::only_one) return running_.empty() ? &lanes_.front() : nullptr;

  const bool needs_all =
      isolation_ == Isolation::own_instance || waiting_.begin()->second.restarts();
  Lane* best = nullptr;
  for (Lane& lane : lanes_) {
    // An instance that is down is started again by the next sequence to have it alone.
    const bool is_down = lane.target->health() != app::Health::up;
    if (lane.is_reserved || ((needs_all || is_down) && lane.running > 0)) continue;
    if (best == nullptr || lane.running < best->running) best = &lane;
  }
  return best;
}

std::unique_ptr<engine::Executor> Pool::borrow_executor(Lane& lane) {
  if (lane.spare_executors.empty())
    return std::make_unique<engine::Executor>(context_, *lane.target);
  auto executor = std::move(lane.spare_executors.back());
  lane.spare_executors.pop_back();
  return executor;
}

void Pool::work() {
  std::unique_lock lock(mutex_);
  while (!is_closing_) {
    if (Lane* lane = lane_for_next()) {
      run_next(*lane, lock);
    } else {
      work_ready_.wait(lock);
    }
  }
}

void Pool::run_next(Lane& lane, std::unique_lock<std::mutex>& lock) {
  Plan plan = std::move(waiting_.extract(waiting_.begin()).mapped());
  const bool is_alone = isolation_ != Isolation::shared_instance || plan.restarts() ||
                        workers_.size() == 1 || lane.target->health() != app::Health::up;
  const auto job = running_.insert(running_.end(), {.lane = &lane});
  for (auto other = running_.begin(); other != job; ++other) {
    const auto shared = other->lane == &lane ? Isolation::shared_instance : Isolation::own_instance;
    other->isolation = std::min(other->isolation, shared);
    job->isolation = std::min(job->isolation, shared);
  }
  ++lane.running;
  lane.is_reserved = is_alone;
  auto executor = borrow_executor(lane);
  const auto rules = rules_;
  if (running_.size() < workers_.size() && lane_for_next() != nullptr) work_ready_.notify_one();

  lock.unlock();
  Finished finished =
      run(*executor, std::move(plan), *rules, {.alone = is_alone, .cancelled = &cancelled_});
  lock.lock();

  finished.isolation = job->isolation;
  running_.erase(job);
  --lane.running;
  lane.is_reserved = false;
  lane.spare_executors.push_back(std::move(executor));
  const std::size_t index = finished.plan.index;
  const auto& stop = finished.trace.stop;
  // Starting over would find any other break again, but not one that took luck.
  const bool caught_a_race =
      !finished.trace.breaks.empty() &&
      engine::has_step(finished.trace.sequence(), model::Step::Kind::parallel);
  if (is_paused_ && stop && stop->cause == engine::Stop::Cause::cancelled && !caught_a_race) {
    waiting_.emplace(index, std::move(finished.plan));
  } else {
    finished_.emplace(index, std::move(finished));
  }
  if (index == awaited_ || running_.empty()) work_done_.notify_one();
}

Finished Pool::run(engine::Executor& executor, Plan plan, const engine::RuleSet& rules,
                   const engine::RunOptions& options) {
  Finished finished{.plan = std::move(plan)};
  try {
    Generator generator(context_.model(), finished.plan, guidance_);
    finished.trace = executor.run(generator, rules, options);
    finished.lessons = generator.take_lessons();
  } catch (...) {
    finished.thrown = std::current_exception();
  }
  return finished;
}

Pool::Pause::Pause(Pool& pool) : pool_(pool) {
  std::unique_lock lock(pool.mutex_);
  pool.is_paused_ = true;
  pool.cancelled_ = true;
  pool.work_done_.wait(lock, [&] { return pool.running_.empty(); });
  executor_ = pool.borrow_executor(pool.lanes_.front());
}

Pool::Pause::~Pause() {
  const std::lock_guard lock(pool_.mutex_);
  pool_.lanes_.front().spare_executors.push_back(std::move(executor_));
  pool_.is_paused_ = false;
  pool_.cancelled_ = false;
  pool_.work_ready_.notify_one();
}

Finished Pool::Pause::run(const Plan& plan) {
  Finished finished = pool_.run(*executor_, plan, *pool_.rules_, {});
  if (finished.thrown) std::rethrow_exception(finished.thrown);
  return finished;
}

}  // namespace rook::search
