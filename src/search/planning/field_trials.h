#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "learning/lesson.h"
#include "rook/engine/trace.h"

namespace rook::search {

// Finds out which fields may steer the search. A number may be a balance or a row's serial number,
// and a text a status or a random code. Steering by the second kind would waste the search, and
// make it depend on what other workers did. So the steps that first show a number are run again,
// and a text with many values is dropped.
class FieldTrials {
 public:
  void learn(std::size_t index, const engine::Trace& trace, const std::vector<Lesson>& lessons,
             Knowledge& knowledge);
  // Steps with which sequence `index` should begin, if a trial is due.
  std::optional<model::Sequence> start_trial(std::size_t index);

 private:
  struct Expectation {
    std::size_t step = 0;
    Key value = 0;
  };

  struct Trial {
    model::Sequence steps;
    std::map<Key, Expectation> fields;
  };

  void conclude(const Trial& trial, const std::vector<Lesson>& lessons, Knowledge& knowledge);
  void count_words(const Lesson& lesson, Knowledge& knowledge);

  std::deque<Trial> due_;
  std::map<std::size_t, Trial> running_;
  std::set<Key> tried_;
  std::map<Key, std::set<Key>> words_;
};

}  // namespace rook::search
