#pragma once

#include <string>
#include <vector>

#include "description/words.h"
#include "rook/openapi/description.h"

namespace rook::mapper {

// A placeholder in a path.
struct Slot {
  std::string name;
  const openapi::Schema* schema = nullptr;
  // The shape of the path to what it picks from: "/orders" in "/orders/{id}" and in
  // "/orders/by-code/{code}".
  std::string collection;
  std::string noun;  // Of that collection.
};

// An operation, with its path taken apart.
struct Route {
  explicit Route(const openapi::Operation& described);

  const openapi::Operation* operation;
  std::string shape;  // "/orders/{}/refunds": the same whatever the placeholders are called.
  std::vector<Slot> slots;
  bool ends_in_slot = false;
  std::string last;   // The last segment that is no placeholder.
  Words path_words;   // The stems of all such segments.
  Words title_words;  // The stems of its id and summary.

  bool is(Vocabulary methods) const { return is_among(operation->method, methods); }
  // Whether it changes nothing: a GET, or a search that is sent as a POST.
  bool only_reads() const;
  bool answers(std::string_view status) const;
  std::string line() const { return operation->method + " " + operation->path; }
  // Its query parameters and the properties of its body, looking through an envelope.
  std::vector<openapi::Property> inputs() const;
};

// The path as a template, with one template for each of the route's slots.
std::string target_of(const Route& route, const std::vector<std::string>& slot_values);
// With what cannot stand in a request's path percent-encoded.
std::string safe_path(std::string_view path);

}  // namespace rook::mapper
