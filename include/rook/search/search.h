#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "rook/search/guidance.h"
#include "rook/search/result.h"

namespace rook::search {

// More would wait for each other: this is how far a sequence may run ahead of what was learned.
inline constexpr int max_workers = 64;

int default_workers();

struct Settings {
  std::uint64_t seed = 0;
  std::int64_t sequences = 0;
  double seconds = 0;
  int workers = 1;
  Guidance guidance;
  // Run first, with what they leave open filled in, and then varied.
  std::vector<model::Sequence> starting_points;
  // Try little but variations of the starting points.
  bool stay_close = false;
};

enum class Ruling : std::uint8_t {
  proven,
  dismissed,  // It was only a field that changes on its own.
  not_reproduced,
};

// All but `start_instance` are called on the thread that called search().
struct Hooks {
  // Nothing else uses any instance while this runs.
  std::function<Ruling(engine::Executor&, const Suspect&)> judge;
  std::function<void(const Result&)> progress = [](const Result&) {};
  std::function<void(const std::string&)> notice = [](const std::string&) {};
  // Empty if there can be no more instances than the first.
  std::function<std::unique_ptr<app::Instance>(const std::stop_token&)> start_instance;
};

// Looks for sequences that break the rules, until all are broken or the budget ends. On a
// deterministic app, which sequences it tries does not depend on the number of workers.
Result search(engine::Context& context, engine::Target& target,
              const std::vector<const model::Rule*>& rules, const Settings& settings,
              const Hooks& hooks);

}  // namespace rook::search
