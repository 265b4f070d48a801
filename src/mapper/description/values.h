#pragma once

#include <functional>
#include <optional>
#include <string>

#include "description/params.h"
#include "rook/openapi/description.h"

namespace rook::mapper {

// One place in a request that takes a value.
struct Field {
  std::string name;  // Of an array's item: the array's.
  const openapi::Schema* schema = nullptr;
  bool required = true;
  std::string parent;  // The name of the object that holds it.
  // That object requires nothing, so `required` says little.
  bool among_optional = false;
  bool is_item = false;
};

// Makes the template for a value of a schema, and the params that it uses.
class ValueMaker {
 public:
  explicit ValueMaker(Params& params) : params_(params) {}

  Value make(const std::string& name, const openapi::Schema& schema) {
    return make({.name = name, .schema = &schema});
  }
  Value make(const Field& field);

  // Asked first for every field and item: a value that the caller knows, such as an entity's id.
  std::function<std::optional<Value>(const Field&)> known;
  // Whether to send an optional field. By default none is sent.
  std::function<bool(const Field&)> wants;
  // How many items an array gets, if its schema allows that.
  int items = 1;

 private:
  Value make_object(const Field& field, const openapi::Schema& schema);
  Value make_array(const Field& field, const openapi::Schema& schema);
  Value make_scalar(const std::string& name, const openapi::Schema& schema);

  Params& params_;
  int depth_ = 0;
  int made_ = 0;
};

// The schema itself, or the alternative that stands for it.
const openapi::Schema& concrete(const openapi::Schema& schema);
bool is_scalar(const openapi::Schema& schema);

}  // namespace rook::mapper
