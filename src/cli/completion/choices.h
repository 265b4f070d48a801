#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "command.h"
#include "session/words.h"

namespace rook::cli {

struct Candidate {
  std::string word;
  std::string help;
};

// What may come next on a command line: one of the words, or else a path.
struct Choices {
  enum class Paths : std::uint8_t { none, folders, all };

  std::vector<Candidate> words;
  Paths paths = Paths::none;
};

// The commands, options, values, counterexamples or rules that start with `partial` and make sense
// after `before`. Throws Error if the project's model cannot be read.
Choices choices_after(const std::vector<Command>& commands, const Words& before,
                      const std::string& partial);

// Whether a word can be offered for `partial`: it starts so, and is safe to show on one line.
bool can_offer(const std::string& word, const std::string& partial);

}  // namespace rook::cli
