#include <algorithm>

#include "rook/model/model.h"

namespace rook::model {

Number Param::unit() const {
  return places == 0 ? Number(1) : Number::power_of_ten(-places);
}

bool Param::in_range(const Value& value) const {
  if (kind == Kind::choice) return std::ranges::find(choices, value) != choices.end();
  if (kind == Kind::text) {
    if (!value.is_text()) return false;
    const auto& text = value.as_text();
    const Number length(static_cast<std::int64_t>(text.size()));
    const auto is_lower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    return low <= length && length <= high && std::ranges::all_of(text, is_lower);
  }
  if (!value.is_number()) return false;
  const auto& number = value.as_number();
  return low <= number && number <= high && (number / unit()).is_integer();
}

Value Param::simplest() const {
  if (kind == Kind::choice) return choices.front();
  if (kind == Kind::text) return std::string(static_cast<std::size_t>(*low.to_int()), 'a');
  if (low.sign() > 0) return low;
  return high.sign() < 0 ? high : Number(0);
}

}  // namespace rook::model
