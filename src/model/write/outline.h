#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "rook/model/draft.h"

namespace rook::model::write {

// One key of `app`, or one role, action, reader, rule or scenario.
struct Part {
  std::string name;
  Value value;
  std::string comment;
};

struct Section {
  enum class Shape : std::uint8_t { settings, named, listed };

  std::string key;
  Shape shape = Shape::named;
  std::vector<Part> parts;
  std::string name_key;  // What names the parts of a list.
  std::string comment;
};

// Every section, in the order of a file, even those with no part.
std::vector<Section> outline(const Draft& draft);

std::string lines_of(const Part& part, Section::Shape shape, std::size_t indent);
std::string lines_of(const Section& section);

}  // namespace rook::model::write
