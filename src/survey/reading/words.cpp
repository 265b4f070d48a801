#include "reading/words.h"

namespace rook::survey {

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return text.substr(0, 0);
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t begin = 0; begin < text.size();) {
    const auto end = std::min(text.find(separator, begin), text.size());
    if (end > begin) parts.emplace_back(text.substr(begin, end - begin));
    begin = end + 1;
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string whole;
  for (const auto& part : parts) {
    if (!whole.empty() && !part.empty()) whole += separator;
    whole += part;
  }
  return whole;
}

std::string last_member(std::string_view dotted) {
  return std::string(dotted.substr(dotted.rfind('.') + 1));  // Wraps to 0 without a dot.
}

std::string folder_of(std::string_view name) {
  const auto slash = name.rfind('/');
  return slash == std::string_view::npos ? "" : std::string(name.substr(0, slash));
}

std::string base_name(std::string_view name) {
  return std::string(name.substr(name.rfind('/') + 1));
}

std::string without_extension(std::string_view name) {
  const auto dot = name.find_last_of("./");
  const bool has_extension = dot != std::string_view::npos && name[dot] == '.';
  return std::string(has_extension ? name.substr(0, dot) : name);
}

std::string in_folder(std::string_view folder, std::string_view name) {
  auto parts = split(folder, '/');
  for (auto& part : split(name, '/')) {
    if (part == ".." && !parts.empty() && parts.back() != "..") {
      parts.pop_back();
    } else if (part != ".") {
      parts.push_back(std::move(part));
    }
  }
  return join(parts, "/");
}

bool is_within(std::string_view name, std::string_view folder) {
  if (folder.empty() || name == folder) return true;
  return name.starts_with(folder) && name[folder.size()] == '/';
}

std::string relative_to(std::string_view name, std::string_view folder) {
  if (folder.empty()) return std::string(name);
  return std::string(name.substr(std::min(folder.size() + 1, name.size())));
}

int depth_of(std::string_view name) {
  return static_cast<int>(std::ranges::count(name, '/'));
}

}  // namespace rook::survey
