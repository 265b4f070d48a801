#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "rook/value/value.h"

namespace rook::expr {

class Regex;
struct Function;

// What a unary, binary or macro node does.
enum class Operation : std::uint8_t {
  none,
  logical_not,
  negate,
  logical_or,
  logical_and,
  equal,
  not_equal,
  less,
  less_or_equal,
  greater,
  greater_or_equal,
  in,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  all,
  exists,
  exists_one,
  filter,
  map,
};

struct Node {
  enum class Kind : std::uint8_t {
    literal,      // `value`
    name,         // `name`
    list,         // children: the items; `value` too, if all are literals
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

  // Worked out by the parser, so that evaluation looks nothing up by name.
  Operation operation = Operation::none;
  const Function* function = nullptr;
  std::shared_ptr<const Regex> regex;  // A call's pattern, if it is a literal.
  std::size_t height = 1;
};

}  // namespace rook::expr
