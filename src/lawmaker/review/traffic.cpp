#include <algorithm>

#include "review/trial_context.h"
#include "rook/lawmaker/review.h"

namespace rook::lawmaker {

std::vector<search::Recording> record_traffic(const model::Model& model, engine::Target& target,
                                              Secrets& secrets) {
  // With a fixed seed, the same repo gets the same rules.
  search::Settings settings{.seed = 0, .sequences = 400, .seconds = 12};
  for (const model::Scenario& scenario : model.scenarios) {
    settings.starting_points.push_back(scenario.steps);
  }
  TrialContext context(model, target, secrets);
  auto traffic = search::record(context, target, settings);

  // A slow app gets more time, since a few sequences would teach the wrong things.
  constexpr std::int64_t fewest_sequences = 120;
  if (std::ssize(traffic) >= fewest_sequences) return traffic;
  settings = {.seed = 2, .sequences = fewest_sequences - std::ssize(traffic), .seconds = 45};
  std::ranges::move(search::record(context, target, settings), std::back_inserter(traffic));
  return traffic;
}

}  // namespace rook::lawmaker
