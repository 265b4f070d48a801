#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rook {

// One of rook's own environment variables, or `fallback` if it is unset or blank.
std::string variable_or(const std::string& name, const std::string& fallback = {});

// Without the relative ones, which could be a repo's.
std::vector<std::string> folders_on_path();
bool is_program(const std::filesystem::path& path);
std::optional<std::filesystem::path> find_program(
    std::string_view name, const std::vector<std::string>& folders = folders_on_path());

}  // namespace rook
