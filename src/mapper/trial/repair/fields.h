#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rook/model/draft.h"
#include "trial/repair/complaints.h"

namespace rook::mapper::trial {

// A place for a value in a request, whatever the body's encoding.
struct Field {
  enum class Place : std::uint8_t { body, query, header };

  Place place = Place::body;
  Path path;  // A number is an index into a list.

  // The last part of the path that is no index.
  std::string name() const;
  bool operator==(const Field&) const = default;
};

// The fields of the body and the query that hold no others.
std::vector<Field> fields_of(const model::DraftRequest& request);
std::optional<Value> value_of(const model::DraftRequest& request, const Field& field);
// Makes the maps and lists on the way. With no value, it removes the field.
void set_value(model::DraftRequest& request, const Field& field, const std::optional<Value>& value);

// Null if there is none, or it is plain text.
Value body_of(const model::DraftRequest& request);
// Keeps the encoding, which is JSON if there was no body.
void set_body(model::DraftRequest& request, const Value& body);

// Passes each template of the request through `change`.
void change_templates(model::DraftRequest& request,
                      const std::function<Value(const std::string&)>& change);
// All its templates, a line each.
std::string templates_of(model::DraftRequest request);

// The param that a field's value is made from, or null.
model::Param* param_behind(model::DraftAction& action, const Field& field);
void drop_unused_params(model::DraftAction& action);
// What is first tried for a param: a small value, but not zero or nothing, of which little can be
// made.
Value modest_value(const model::Param& param);

}  // namespace rook::mapper::trial
