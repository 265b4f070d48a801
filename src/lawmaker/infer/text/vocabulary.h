#pragma once

#include "infer/text/words.h"

// The words that several patterns go by.
namespace rook::lawmaker::infer::vocabulary {

extern const Vocabulary money;
// Things that are counted, of which there cannot be fewer than none.
extern const Vocabulary goods;
// Numbers that name or date something, and that nobody adds up.
extern const Vocabulary labels;
// What has happened stays in these, whatever becomes of it.
extern const Vocabulary records;
extern const Vocabulary status;
// States in which a thing was called off or wound up.
extern const Vocabulary dead_states;
// States in which it went as planned.
extern const Vocabulary done_states;
extern const Vocabulary revivals;
// Actions that take back what another did.
extern const Vocabulary undoings;
// Actions by which the app keeps its books, and which need not ask whether there is enough.
extern const Vocabulary corrections;
// Actions that take money whether or not its owner could spend it.
extern const Vocabulary levies;
extern const Vocabulary privileged;
// Those in one of these share what they make.
extern const Vocabulary groups;
extern const Vocabulary negations;
// A sentence with one of these holds only sometimes.
extern const Vocabulary exceptions;

}  // namespace rook::lawmaker::infer::vocabulary
