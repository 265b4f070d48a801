#pragma once

#include <vector>

#include "planning/plan.h"
#include "rook/model/model.h"
#include "rook/support/random.h"

namespace rook::search {

std::vector<Slot> as_slots(model::Sequence steps);

// Makes one small change at random. What it leaves open is filled in as the sequence runs.
void mutate(std::vector<Slot>& slots, const model::Model& model, Random& random);

// Adds a restart, and mostly the last step again: the app must still know that it happened.
void restart_and_repeat(std::vector<Slot>& slots, Random& random);

// Sends one of the steps twice at once, and drops what follows it. False if none may race.
bool race_a_step(std::vector<Slot>& slots, const model::Model& model, Random& random);

// Leaves each value open again, with this chance.
void reopen_values(std::vector<Slot>& slots, double chance, Random& random);

}  // namespace rook::search
