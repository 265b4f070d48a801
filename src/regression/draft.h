#pragma once

#include <map>
#include <string>
#include <vector>

#include "language.h"
#include "name_pool.h"
#include "rook/regression/regression.h"

namespace rook::regression {

// A test file while it is being written. Each function below adds one section to it.
struct Draft {
  const model::Model& model;
  const Subject& subject;
  Language& language;
  NamePool names;
  std::vector<std::string> definitions;
  std::map<std::string, std::string> actors;  // The variable for each.
};

bool has_restart(const model::Sequence& steps);

// Defines APP.
void write_app(Draft& draft);
// Defines the roles and actors that the steps and readers need, and then READERS.
void write_actors_and_readers(Draft& draft);
// Defines the actions that the steps use, and then `steps`.
void write_steps(Draft& draft);
// Defines the rule's function, and gives the call that runs the whole test.
Code write_rule(Draft& draft);

}  // namespace rook::regression
