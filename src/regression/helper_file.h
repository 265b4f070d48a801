#pragma once

#include "rook/regression/regression.h"

namespace rook::regression {

// The sources in runtime/ for the runner's language, joined into one file.
File helper_file(Runner runner);

}  // namespace rook::regression
