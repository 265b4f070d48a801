#pragma once

#include <optional>
#include <string>
#include <vector>

#include "infer/traffic/traffic.h"
#include "rook/lawmaker/proposal.h"

namespace rook::lawmaker {

// Any line of a repo is real evidence of something, so a true quotation does not make an agent's
// rule true. This holds the rule against what it quotes, and against the traffic.
class Corroboration {
 public:
  explicit Corroboration(const Material& material);

  // Why a person should decide on the rule; empty if its evidence bears it out.
  std::optional<std::string> doubt_about(const model::DraftRule& rule) const;

 private:
  std::optional<std::string> doubt_from_evidence(const model::DraftRule& rule) const;
  std::optional<std::string> doubt_from_traffic(model::DraftRule rule) const;

  const Material& material_;
  std::vector<infer::Moment> moments_;
};

}  // namespace rook::lawmaker
