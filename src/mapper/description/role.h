#pragma once

#include <map>
#include <string>
#include <vector>

#include "description/carrier.h"
#include "description/route.h"
#include "rook/model/draft.h"

namespace rook::mapper {

// Something that set-up can capture about an actor, should a request need it.
struct Fact {
  std::size_t step = 0;  // One past the last, if only the actor's own page shows it.
  std::string expression;
  const openapi::Schema* schema = nullptr;
};

struct Role {
  model::DraftRole draft;
  Words names;  // What the description may call it.
  bool is_privileged = false;
  Carrier carrier;
  Value::Map query;                  // A credential that goes into each request's query.
  std::vector<const Route*> routes;  // Of its set-up requests.
  std::map<std::string, Fact> facts;

  // Whether each sequence gets actors of its own.
  bool signs_up() const { return !draft.shared; }
};

}  // namespace rook::mapper
