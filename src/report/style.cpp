#include "rook/report/style.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "rook/support/text.h"

namespace rook::report {

Style Style::for_descriptor(int descriptor) {
  const char* no_colour = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  const bool is_refused = no_colour != nullptr && *no_colour != '\0';
  const bool is_dumb = terminal != nullptr && std::string_view(terminal) == "dumb";
  return Style(isatty(descriptor) != 0 && !is_refused && !is_dumb);
}

std::string Style::operator()(Tone tone, std::string_view text) const {
  constexpr std::array codes{"", "1", "2", "32", "1;31", "33", "36"};
  if (!has_colour_ || tone == Tone::plain || text.empty()) return printable(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<std::size_t>(tone)], printable(text));
}

}  // namespace rook::report
