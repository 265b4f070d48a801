#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace rook::report {

enum class Tone : std::uint8_t { plain, strong, faint, good, bad, warning, accent };

// Every piece of text passes through here, which is what keeps an app's escape sequences off the
// terminal.
class Style {
 public:
  explicit Style(bool has_colour = false) : has_colour_(has_colour) {}
  // Colour if the descriptor is a terminal that has it, and NO_COLOR is not set.
  static Style for_descriptor(int descriptor);

  std::string operator()(Tone tone, std::string_view text) const;

 private:
  bool has_colour_;
};

}  // namespace rook::report
