#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "rook/engine/trace.h"
#include "rook/model/model.h"
#include "rook/support/secrets.h"

namespace rook::evidence {

inline constexpr std::size_t largest_counterexample = 8 << 20;

inline constexpr int counterexample_version = 1;

// A request as it was sent in one run, so that a finding can be shown without the app.
struct SentRequest {
  std::size_t step = 0;
  std::string request;  // "POST /orders/17/refunds"
  std::optional<int> status;
  std::string reply;  // The start of it, if the request was not accepted.
};

// Nothing in it is secret, and all its text is valid UTF-8.
struct Counterexample {
  std::string id;
  model::Rule rule;
  model::Sequence steps;
  std::size_t violated_at_step = 0;
  Value observed;
  std::string explanation;
  std::vector<SentRequest> requests;
  // After each step of that run: each entity under its name, and "state". Empty if not known.
  std::vector<Value> states;
  std::vector<std::string> skipped_fields;
  int times_broken = 0;
  int times_run = 0;
  std::optional<bool> is_minimal;
  bool is_flaky = false;
  std::uint64_t seed = 0;
  std::string model_hash;
  std::string created_at;
  std::optional<std::size_t> steps_before;  // Before shrinking.
  std::string shrink_method;                // Empty if it was not shrunk.
  bool was_replayed = true;                 // False if the count is only of the run that showed it.
  std::string scanned_module;               // Set if `rook scan` found it: a path or a dotted name.

  bool crashes_the_app() const { return observed.find("crashed") != nullptr && rule.builtin; }
  // That of a step, or of a member of its group. Null if it was not kept.
  const SentRequest* find_request(std::size_t step, std::size_t member) const;
  // How many replays would show the break with 99.9% certainty, at its recorded rate.
  int replays_to_be_sure() const;
};

// The steps of a trace, with nothing said about a rule.
Counterexample describe_steps(const engine::Trace& trace, std::size_t last_step,
                              const Secrets& secrets);
Counterexample describe_break(const engine::Trace& trace, const engine::Break& broken,
                              const Secrets& secrets);

// The file's text.
std::string serialise(const Counterexample& counterexample);

// These throw SourceError. With a model, the steps and the rule must also fit it, and whatever the
// steps leave out is filled in.
Counterexample parse_counterexample(const SourceFile& file, const model::Model* model = nullptr);
Counterexample load_counterexample(const std::filesystem::path& file,
                                   const model::Model* model = nullptr);

}  // namespace rook::evidence
