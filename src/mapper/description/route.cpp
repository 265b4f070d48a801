#include "description/route.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "description/values.h"

namespace rook::mapper {
namespace {

using openapi::Parameter;

const openapi::Schema* schema_of_slot(const openapi::Operation& operation,
                                      const std::string& name) {
  static const openapi::Schema unknown;
  for (const auto& parameter : operation.parameters) {
    if (parameter.place == Parameter::Place::path && parameter.name == name) {
      return &concrete(*parameter.schema);
    }
  }
  return &unknown;
}

struct Placeholder {
  std::size_t open;
  std::size_t close;
};

std::optional<Placeholder> next_placeholder(std::string_view text, std::size_t from) {
  for (auto open = text.find('{', from); open != std::string_view::npos;
       open = text.find('{', open + 1)) {
    const auto close = text.find_first_of("{}/", open + 1);
    if (close != std::string_view::npos && text[close] == '}') return Placeholder{open, close};
  }
  return std::nullopt;
}

// As "name" and "by-name" in "/flows/name/{name}".
bool only_names_the_key(const std::string& segment, const std::string& slot) {
  const auto words = words_of(segment);
  const auto slot_words = words_of(slot);
  if (words.empty() || slot_words.empty()) return false;
  return words.front() == "by" || (words.size() == 1 && words.front() == slot_words.back() &&
                                   is_among(words.front(), "id name slug code key email tag"));
}

std::string_view without_query(const std::string& path) {
  return std::string_view(path).substr(0, path.find('?'));
}

}  // namespace

Route::Route(const openapi::Operation& described)
    : operation(&described), title_words(stems_of(described.id + " . " + described.summary)) {
  std::string outer_shape;
  std::string outer_segment;
  std::istringstream segments{std::string(without_query(described.path))};
  for (std::string segment; std::getline(segments, segment, '/');) {
    if (segment.empty()) continue;
    auto place = next_placeholder(segment, 0);
    const bool follows_slot = std::exchange(ends_in_slot, place.has_value());
    if (!place) {
      outer_shape = std::exchange(shape, shape + "/" + segment);
      outer_segment = std::exchange(last, segment);
      std::ranges::move(stems_of(segment), std::back_inserter(path_words));
      continue;
    }
    std::size_t end = 0;
    for (; place; place = next_placeholder(segment, end)) {
      const auto name = segment.substr(place->open + 1, place->close - place->open - 1);
      const bool skips = !follows_slot && !outer_shape.empty() && only_names_the_key(last, name);
      slots.push_back({name, schema_of_slot(described, name), skips ? outer_shape : shape,
                       follows_slot ? "" : noun_of(skips ? outer_segment : last)});
      shape += "/{}";
      end = place->close + 1;
    }
    // A custom method, as in "/orders/{id}:cancel".
    if (segment.compare(end, 1, ":") == 0) {
      last = segment.substr(end + 1);
      shape += "/" + last;
      ends_in_slot = false;
    }
  }
}

bool Route::only_reads() const {
  if (is("GET HEAD OPTIONS TRACE")) return true;
  return is("POST") && !ends_in_slot && !answers("201") &&
         is_among(snake_case(last), "filter search query count paginate list lookup preview");
}

bool Route::answers(std::string_view status) const {
  return std::ranges::count(operation->responses, status, &openapi::Response::status) != 0;
}

std::vector<openapi::Property> Route::inputs() const {
  std::vector<openapi::Property> found;
  if (operation->body && operation->body->schema != nullptr) {
    found = concrete(*operation->body->schema).properties;
    if (found.size() == 1 && !concrete(*found.front().schema).properties.empty()) {
      found = concrete(*found.front().schema).properties;
    }
  }
  std::erase_if(found, [](const auto& property) { return property.schema->read_only; });
  for (const auto& parameter : operation->parameters) {
    if (parameter.place != Parameter::Place::query) continue;
    found.push_back({parameter.name, parameter.schema, parameter.required});
  }
  return found;
}

std::string target_of(const Route& route, const std::vector<std::string>& slot_values) {
  const auto& whole = route.operation->path;
  const auto path = without_query(whole);
  std::string target;
  std::size_t end = 0;
  for (const auto& value : slot_values) {
    const auto place = next_placeholder(path, end).value();
    target += safe_path(path.substr(end, place.open - end)) + value;
    end = place.close + 1;
  }
  // A query that is written into the path is kept, unless it has placeholders of its own.
  const bool keeps_query = whole.find('{', path.size()) == std::string::npos;
  return target + safe_path((keeps_query ? std::string_view(whole) : path).substr(end));
}

std::string safe_path(std::string_view path) {
  std::string safe;
  for (const unsigned char byte : path) {
    const bool is_plain = byte > ' ' && byte < 0x7f && byte != '{' && byte != '}' && byte != '#';
    safe += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return safe;
}

}  // namespace rook::mapper
