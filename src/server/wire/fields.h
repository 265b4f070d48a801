#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rook/value/make.h"
#include "wire/refusal.h"

namespace rook::server {

// Reads a JSON object that came from elsewhere. A null counts as left out, and a field of the wrong
// type throws a Refusal that names it.
class Fields {
 public:
  explicit Fields(Value object);
  static Fields parse(std::string_view json);

  const Value& value() const { return object_; }
  const Value* find(std::string_view name) const;
  void refuse_all_but(const std::vector<std::string>& names) const;

  std::string text(std::string_view name) const;  // It must be there.
  std::optional<std::string> optional_text(std::string_view name) const;
  std::vector<std::string> texts(std::string_view name) const;
  bool flag(std::string_view name) const;
  std::optional<std::int64_t> integer(std::string_view name, std::int64_t low = 0,
                                      std::int64_t high = INT64_MAX) const;
  std::optional<double> positive_number(std::string_view name, std::int64_t high) const;
  // An empty one if it is left out.
  Fields object(std::string_view name) const;

 private:
  Value object_;
};

// To the millisecond.
Value seconds_value(double seconds);
Value problem_value(const Error& error);

}  // namespace rook::server
