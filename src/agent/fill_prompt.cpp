#include <algorithm>

#include "rook/agent/agent.h"

namespace rook::agent {

std::string fill_prompt(std::string_view prompt,
                        const std::vector<std::pair<std::string, std::string>>& values) {
  std::string filled;
  for (std::size_t start = prompt.find("${"); start != std::string_view::npos;
       start = prompt.find("${")) {
    filled += prompt.substr(0, start);
    prompt.remove_prefix(start + 2);
    const auto value = std::ranges::find_if(
        values, [&](const auto& named) { return prompt.starts_with(named.first + "}"); });
    if (value == values.end()) {
      filled += "${";
      continue;
    }
    filled += value->second;
    prompt.remove_prefix(value->first.size() + 1);
  }
  return filled += prompt;
}

}  // namespace rook::agent
