#pragma once

#include <optional>
#include <string>
#include <vector>

#include "description/words.h"
#include "rook/model/model.h"

namespace rook::mapper {

// The values that the search chooses for one request.
class Params {
 public:
  // With no list, as in set-up and readers, each param is fixed at one value.
  explicit Params(std::vector<model::Param>* list = nullptr, std::string token = "unique.step");

  // Gives the param a free name, and returns the expression for it.
  std::string add(model::Param param);
  // The same as a template.
  Value add_value(model::Param param);
  // The expression for a text that is new at every execution.
  const std::string& token() const { return token_; }

  // The expression for where the last period began, so that its end can come after it.
  std::optional<std::string> period_start;

 private:
  std::vector<model::Param>* list_;
  std::string token_;
  Names names_;
};

model::Param integer_param(std::string name, Number low, Number high,
                           std::vector<Value> edges = {});
// The value with each text in it as a template that stands for that text.
Value literal_value(const Value& value);

}  // namespace rook::mapper
