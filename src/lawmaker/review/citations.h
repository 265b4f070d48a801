#pragma once

#include <optional>
#include <string>

#include "rook/lawmaker/proposal.h"

namespace rook::lawmaker {

// Looks up what evidence quotes from the repo and the description.
class Citations {
 public:
  explicit Citations(const Material& material);

  // Why the evidence is not there. Empty if it is, or if it quotes nothing.
  std::optional<std::string> find_fault(const std::string& evidence) const;

  // The evidence for words that stand in this file near this line, or in the description if `file`
  // is empty. Models miscount lines.
  std::string cite(const std::string& file, int line, const std::string& words) const;

 private:
  const survey::Survey& survey_;
  std::string prose_;
};

}  // namespace rook::lawmaker
