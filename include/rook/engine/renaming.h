#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rook/engine/trace.h"

namespace rook::engine {

// Follows the entity names of stored steps to the entities of the run that repeats them.
class Renaming {
 public:
  // Call before a stored step is run: what it was to capture is missing until learn() says more.
  void expect(const model::Call& stored);
  void learn(const model::Step& stored, const StepRecord& ran);
  // Stored names that stood for one entity stand for another from now on.
  void redirect(const std::string& from, const std::string& to);
  // Empty if the step that was to capture it did not. Any other name stands for itself.
  std::optional<std::string> resolve(const std::string& stored_name) const;

 private:
  void learn(const model::Call& stored, const model::Call& ran);

  model::Named<std::optional<std::string>> names_;
};

}  // namespace rook::engine
