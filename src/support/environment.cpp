#include "rook/support/environment.h"

#include <unistd.h>

#include <cstdlib>

#include "rook/support/splitting.h"

namespace rook {

std::string variable_or(const std::string& name, const std::string& fallback) {
  const char* found = std::getenv(name.c_str());
  std::string value = found != nullptr ? found : "";
  // A value pasted or read from a file often ends in a line break.
  value.erase(value.find_last_not_of(" \t\r\n") + 1);
  return value.empty() ? fallback : value;
}

std::vector<std::string> folders_on_path() {
  const std::string path = variable_or("PATH");
  std::vector<std::string> folders;
  for (const std::string_view folder : split(path, ":")) {
    if (folder.starts_with('/')) folders.emplace_back(folder);
  }
  return folders;
}

bool is_program(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && ::access(path.c_str(), X_OK) == 0;
}

std::optional<std::filesystem::path> find_program(std::string_view name,
                                                  const std::vector<std::string>& folders) {
  for (const std::filesystem::path folder : folders) {
    if (is_program(folder / name)) return folder / name;
  }
  return std::nullopt;
}

}  // namespace rook
