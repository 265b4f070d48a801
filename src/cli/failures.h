#pragma once

#include <functional>

namespace rook::cli {

inline constexpr int not_done = 2;

// Gives the command's exit code or, having printed what it threw, not_done.
int reporting_failures(const std::function<int()>& command);

}  // namespace rook::cli
