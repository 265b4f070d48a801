#pragma once

#include <catch2/catch.hpp>

#include "rook/expr/expression.h"
#include "rook/value/json.h"

namespace rook::expr {

// A small shop's data, on 31 January 2026.
inline Scope shop_scope() {
  static const Value data = try_parse_json(R"({
    "order": {"id": 9007199254740993, "paid": 1, "refunded_total": 2, "status": "paid",
              "total": "12.50", "coupon": null, "lines": [{"qty": 2}, {"qty": 0}]},
    "card": {"balance": -1},
    "response": {"ok": true},
    "all": {"order": [{"_name": "order1", "paid": 5}, {"_name": "order2", "paid": -3}],
            "card": []}
  })")
                                .value();
  Scope scope;
  for (const auto& [name, value] : data.as_map()) {
    scope.bind(name, value);
  }
  scope.set_midnight(1'769'817'600);
  return scope;
}

template <typename Work>
ExpressionError error_of(const Work& work) {
  try {
    work();
  } catch (const ExpressionError& error) {
    return error;
  }
  FAIL("there was no error");
  return {"", 0};
}

inline std::string repeat(std::string_view text, int times) {
  std::string repeated;
  for (int done = 0; done < times; ++done) {
    repeated += text;
  }
  return repeated;
}

}  // namespace rook::expr
