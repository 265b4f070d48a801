#pragma once

#include <string>
#include <vector>

// A fix's branch is called as wanted, or "-2", "-3" and so on is added. Where a branch such as
// `rook` leaves no room for `rook/...`, hyphens replace the slashes.
namespace rook::ship {

std::string without_slashes(std::string name);
bool is_named_after(const std::string& branch, const std::string& wanted);
// Whether one of `taken` has that name, or keeps git from storing it.
bool is_blocked(const std::string& name, const std::vector<std::string>& taken);
std::string first_free_name(const std::string& wanted, const std::vector<std::string>& taken);

}  // namespace rook::ship
