#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "rook/value/value.h"

namespace rook::expr {

struct Node {
  enum class Kind : std::uint8_t {
    literal,      // `value`
    name,         // `name`
    list,         // children: the items
    map,          // children: key, value, key, value, ...
    field,        // children[0].`name`
    has,          // has(children[0].`name`)
    index,        // children[0][children[1]]
    unary,        // `name` is "!" or "-"
    binary,       // `name` is the operator as written, "&&", "||" and "in" included
    conditional,  // children: condition, then, else
    call,         // `name`(children...); the receiver of a method is the first child
    macro,        // children[0].`name`(`variable`, children[1] [, children[2]])
  };

  Kind kind = Kind::literal;
  std::string name;
  std::string variable;
  Value value;
  std::vector<Node> children;
  // The bytes of the source that this node covers.
  std::size_t begin = 0;
  std::size_t end = 0;
};

}  // namespace rook::expr
