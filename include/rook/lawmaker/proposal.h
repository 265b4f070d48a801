#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "rook/model/draft.h"
#include "rook/openapi/description.h"
#include "rook/search/recording.h"
#include "rook/survey/survey.h"

namespace rook::lawmaker {

struct Proposal {
  enum class Basis : std::uint8_t {
    builtin,
    cited,  // The code or the description says so.
    mined,  // Only the traffic or a name suggests it.
  };

  // Each piece of its evidence is one of:
  //   path/to/file.py:12: the line's text
  //   description, POST /orders: "the very words"     (or `description, Order.paid: "..."`)
  //   traffic: held in 412 of 415 readings
  model::DraftRule rule;
  Basis basis = Basis::mined;
  // A model that would check it also needs these.
  std::vector<model::DraftAction> actions;
  std::vector<model::Scenario> scenarios;
};

// What rules are made from.
struct Material {
  const model::Model& model;
  const survey::Survey& survey;
  const openapi::Description* description = nullptr;
  const std::vector<search::Recording>& traffic;
};

// The builtins, the patterns and the relations in the traffic, with no language model.
std::vector<Proposal> propose_rules(const Material& material);

}  // namespace rook::lawmaker
