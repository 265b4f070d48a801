#pragma once

#include <string>

namespace rook::cli {

// Prints what rook knows of the current folder: the app, its rules and its findings.
void show_overview(const std::string& program);

}  // namespace rook::cli
