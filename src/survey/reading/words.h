#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

// Small steps on text, and on the names of a repo's files. The top folder's name is empty.
namespace rook::survey {

bool contains(std::string_view text, std::string_view part);
bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);
std::string_view trim(std::string_view text);
// Leaves out the parts that are empty.
std::vector<std::string> split(std::string_view text, char separator);
// Leaves out the parts that are empty.
std::string join(const std::vector<std::string>& parts, std::string_view separator);
// What follows the last dot, or all of it.
std::string last_member(std::string_view dotted);

template <typename Item>
bool add_once(std::vector<Item>& items, const Item& item) {
  if (std::ranges::find(items, item) != items.end()) return false;
  items.push_back(item);
  return true;
}

std::string folder_of(std::string_view name);
std::string base_name(std::string_view name);
std::string without_extension(std::string_view name);
// Resolves `.` and `..`.
std::string in_folder(std::string_view folder, std::string_view name);
bool is_within(std::string_view name, std::string_view folder);
// `name` must be within the folder.
std::string relative_to(std::string_view name, std::string_view folder);
int depth_of(std::string_view name);

}  // namespace rook::survey
