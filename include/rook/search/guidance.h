#pragma once

#include <string_view>

namespace rook::search {

// The pieces that steer the search. Each can be turned off, to measure what it is worth.
struct Guidance {
  bool focus = true;     // Stay with the entity last touched.
  bool values = true;    // Boundaries, and values read from the app.
  bool corpus = true;    // Extend and mutate sequences that reached something new.
  bool learning = true;  // Prefer steps that work here and have not been tried here.
};

// Takes "on", "off", or a list such as "no-focus,no-values". Throws Error.
Guidance parse_guidance(std::string_view text);

}  // namespace rook::search
