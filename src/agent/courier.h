#pragma once

#include <memory>

#include "backends/backend.h"
#include "privacy/masker.h"
#include "transcript.h"

namespace rook::agent {

// Takes a prompt to the back end, waits out a busy one, and keeps the record and the bill.
class Courier {
 public:
  Courier(std::unique_ptr<Backend> backend, const Limits& limits, const Masker& masker,
          const std::filesystem::path& transcript);

  // Never `busy` or `reworded`: a back end that stays so is unusable.
  Reply deliver(const Prompt& prompt);
  const Cost& cost() const { return cost_; }

 private:
  Reply send_once(const Prompt& prompt);
  std::string tidy_reason(const Reply& reply) const;

  std::unique_ptr<Backend> backend_;
  Limits limits_;
  const Masker& masker_;
  Transcript transcript_;
  Cost cost_;
};

}  // namespace rook::agent
