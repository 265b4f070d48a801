#include "planning/field_trials.h"

namespace rook::search {
namespace {

using Trust = Knowledge::Trust;

constexpr std::size_t most_statuses = 16;
// An app that uses data as keys has no end of fields.
constexpr std::size_t most_tried_fields = 2000;

Key combined_value(const Lesson& lesson, Key field) {
  Key sum = 0;
  for (const Sample& sample : lesson.untested) {
    if (sample.field == field) sum += sample.value;
  }
  return sum;
}

}  // namespace

void FieldTrials::learn(std::size_t index, const engine::Trace& trace,
                        const std::vector<Lesson>& lessons, Knowledge& knowledge) {
  if (const auto running = running_.extract(index)) conclude(running.mapped(), lessons, knowledge);

  Trial trial;
  for (std::size_t step = 0; step < std::min(lessons.size(), trace.steps.size()); ++step) {
    count_words(lessons[step], knowledge);
    for (const Sample& sample : lessons[step].untested) {
      if (tried_.size() == most_tried_fields || !tried_.insert(sample.field).second) continue;
      trial.fields[sample.field] = {step, combined_value(lessons[step], sample.field)};
      trial.steps = trace.sequence(step);
    }
  }
  if (!trial.fields.empty()) due_.push_back(std::move(trial));
}

void FieldTrials::conclude(const Trial& trial, const std::vector<Lesson>& lessons,
                           Knowledge& knowledge) {
  for (const auto& [field, expected] : trial.fields) {
    if (expected.step >= lessons.size()) {
      tried_.erase(field);
      continue;
    }
    const bool repeated = combined_value(lessons[expected.step], field) == expected.value;
    knowledge.set_trust(field, repeated ? Trust::repeatable : Trust::noise);
  }
}

void FieldTrials::count_words(const Lesson& lesson, Knowledge& knowledge) {
  for (const auto& [field, word] : lesson.words) {
    if (words_.size() == most_tried_fields && !words_.contains(field)) continue;
    auto& seen = words_[field];
    if (seen.size() <= most_statuses) seen.insert(word);
    if (seen.size() > most_statuses) knowledge.set_trust(field, Trust::noise);
  }
}

std::optional<model::Sequence> FieldTrials::start_trial(std::size_t index) {
  if (due_.empty()) return std::nullopt;
  const Trial& trial = running_[index] = std::move(due_.front());
  due_.pop_front();
  return trial.steps;
}

}  // namespace rook::search
