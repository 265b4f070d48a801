#pragma once

#include <string>

#include "trial/ledger.h"

namespace rook::mapper::trial {

// Finds who can read a new entity of the type, and where it is in the reply. `creation` is the
// answer to the last call of its recipe.
void try_reader(Ledger& ledger, const std::string& type, const Answer& creation);
// Likewise for the readers that are named after roles.
void try_readers_of_actors(Ledger& ledger);

// The reader that stopped a run, or null.
model::DraftReader* reader_at_fault(Ledger& ledger, const Run& run);
// Makes the reader get through the state that the run came to, or else gives it up.
void mend_reader(Ledger& ledger, model::DraftReader& reader, const Run& run);
// From now on the reader takes this status to mean that the entity is gone.
void take_as_gone(model::DraftReader& reader, int status);

}  // namespace rook::mapper::trial
