#pragma once

#include <optional>
#include <string>

#include "rook/pipeline/user.h"

namespace rook::cli {

class Terminal;

// Puts the pipeline's questions to the person at the terminal.
class Questions : public pipeline::User {
 public:
  explicit Questions(Terminal& terminal) : terminal_(terminal) {}

  bool allows_no_sandbox(const std::vector<std::string>& reasons) override;
  std::string choose_agent(const std::vector<agent::Offer>& offers) override;
  pipeline::RuleAnswer review(const pipeline::RuleQuestion& question) override;
  bool confirms(const pipeline::Confirmation& confirmation) override;

 private:
  // Empty at the end of the input.
  std::optional<std::string> ask(const std::string& prompt);
  bool ask_yes_or_no(const std::string& question, bool suggests_yes);
  model::DraftRule edit(model::DraftRule rule);

  Terminal& terminal_;
};

}  // namespace rook::cli
