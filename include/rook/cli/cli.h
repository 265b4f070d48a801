#pragma once

namespace rook::cli {

// Returns the exit code.
int run(int argc, char** argv);

}  // namespace rook::cli
