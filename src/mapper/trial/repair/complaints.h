#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "trial/rig/answer.h"

namespace rook::mapper::trial {

using Path = std::vector<std::string>;

// One thing that a refusal says is wrong with a request.
struct Complaint {
  enum class Kind : std::uint8_t {
    missing,
    unexpected,
    shape,  // `wanted` is a type, such as "integer", or a format, such as "email".
    pattern,
    bounds,  // Of a number or of a length.
    choices,
    duplicate,
    weak_password,
    unclear,
  };

  Kind kind = Kind::unclear;
  Path path;          // Empty if it names no field.
  std::string place;  // "query" or "header"; empty for the body, or if it does not say.
  std::string wanted;
  std::optional<Number> low;
  std::optional<Number> high;
  bool excludes_bound = false;
  std::vector<Value> choices;

  bool operator==(const Complaint&) const = default;
};

// `sent` are the request's fields, which a message may name in passing.
std::vector<Complaint> read_complaints(const Answer& answer, const std::vector<Path>& sent);
// What one sentence says, but not of which field unless that is missing or unexpected.
std::vector<Complaint> read_sentence(const std::string& sentence);

// "items[0].sku", "/items/0/sku".
Path split_path(const std::string& text);
// Equal for "productId", "product_id" and "Product id".
std::string squeezed(const std::string& name);

}  // namespace rook::mapper::trial
