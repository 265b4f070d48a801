#include "rook/search/guidance.h"

#include <fmt/format.h>

#include <sstream>

#include "rook/model/step.h"
#include "rook/support/text.h"

namespace rook::search {

Guidance parse_guidance(std::string_view text) {
  const model::Named<bool Guidance::*> switches{{"no-focus", &Guidance::focus},
                                                {"no-values", &Guidance::values},
                                                {"no-corpus", &Guidance::corpus},
                                                {"no-learning", &Guidance::learning}};
  Guidance guidance;
  std::vector<std::string> choices{"on", "off"};
  for (const auto& [name, piece] : switches) {
    choices.push_back(name);
    guidance.*piece = text != "off";
  }
  if (text == "on" || text == "off") return guidance;

  std::istringstream words{std::string(text)};
  for (std::string word; std::getline(words, word, ',');) {
    const auto* piece = model::lookup(switches, word);
    if (piece == nullptr) {
      throw Error(fmt::format("--guidance does not take '{}'", word), suggest(word, choices));
    }
    guidance.** piece = false;
  }
  return guidance;
}

}  // namespace rook::search
