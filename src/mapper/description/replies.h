#pragma once

#include <optional>
#include <string>

#include "description/route.h"

namespace rook::mapper {

// A part of an accepted request's reply.
struct Record {
  std::string expression = "response.body";
  const openapi::Schema* schema = nullptr;  // Null if the description does not say.

  // The property whose name is `name` in snake case.
  std::optional<Record> member(const std::string& name) const;
  // The same, of a scalar, also among JSON:API's `attributes`.
  std::optional<Record> scalar(const std::string& name) const;
};

// The whole body.
Record body_of(const Route& route);
// The thing that the reply is about, out of any envelope. `noun` is what it may be called there.
Record record_of(const Route& route, const std::string& noun);
// The list in the reply, with the schema of its items.
std::optional<Record> list_of(const Route& route, const std::string& noun);
// The first scalar, at any level of the reply, that has one of these names.
std::optional<Record> find_in_reply(const Route& route, Vocabulary names);
// What a schema's name says it is: "order" for "OrderResponse" and "OrderOut".
std::string noun_of_schema(const openapi::Schema* schema);
bool sends_location(const Route& route);
// Whether it answers with a redirect when it accepts a request, as a form does.
bool only_redirects(const Route& route);

}  // namespace rook::mapper
