#pragma once

#include "sections/context.h"

namespace rook::model {

// Each reads one top-level key, which may be missing, into the context's model. They are called
// in this order, since each may look up what those above it have declared.
void read_app(Context& context, const Node* node);
void read_actors(Context& context, const Node* node);
void read_actions(Context& context, const Node* node);
void read_state(Context& context, const Node* node);
void read_rules(Context& context, const Node* node);
void read_scenarios(Context& context, const Node* node);
void read_search(Context& context, const Node* node);

// One entry of an action's `params`.
Param read_param(Context& context, const Entry& entry);

// Once all is read: checks that what the model uses is declared, and the reverse.
void check_uses(Context& context);

}  // namespace rook::model
