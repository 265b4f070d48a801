#pragma once

#include <optional>
#include <string>

#include "courier.h"
#include "prompt_writer.h"
#include "rook/agent/agent.h"

namespace rook::agent {

struct Ending {
  std::optional<Value> answer;
  Trouble trouble = Trouble::none;  // It may have struck after an imperfect answer.
  std::string reason;               // Completes "the agent ...".
};

// What the questions of one run share.
struct Desk {
  Courier& courier;
  const RepoFiles& files;
  const Masker& masker;
  Limits& limits;  // The size budget shrinks to what the model turns out to take.
  const std::function<void(const std::string&)>& notice;
};

// Asks one question until the answer is good, serving requests for files and sending mistakes back
// for repair. Each prompt stands alone, so a back end needs no memory.
Ending hold_dialogue(const Question& question, const Desk& desk);

}  // namespace rook::agent
