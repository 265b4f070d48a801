#include "overheard.h"

#include <algorithm>
#include <sstream>

#include "description/replies.h"
#include "rook/value/json.h"

namespace rook::mapper {
namespace {

using openapi::Schema;

std::vector<std::string> segments_of_path(const std::string& path) {
  std::vector<std::string> segments;
  std::istringstream parts(path.substr(0, path.find('?')));
  for (std::string part; std::getline(parts, part, '/');) {
    if (!part.empty()) segments.push_back(part.find('{') == std::string::npos ? part : "");
  }
  return segments;
}

Schema::Type type_heard(const Value& value) {
  if (value.is_map()) return Schema::Type::object;
  if (value.is_list()) return Schema::Type::array;
  if (value.is_bool()) return Schema::Type::boolean;
  if (value.is_text()) return Schema::Type::string;
  return value.as_number().is_integer() ? Schema::Type::integer : Schema::Type::number;
}

}  // namespace

Overheard::Overheard(openapi::Description& description) : base_path_(description.base_path) {
  for (openapi::Operation& operation : description.operations) {
    Gap gap{&operation, segments_of_path(operation.path)};
    if (record_of(Route(operation), "").schema == nullptr) gap.shape = &schemas_.emplace_back();
    gaps_[{operation.method, gap.segments.size()}].push_back(std::move(gap));
  }
}

// Of `/users/me` and `/users/{id}`, the one with fewer slots.
Overheard::Gap* Overheard::gap_for(const http::Request& request) {
  const std::size_t start = request.target.starts_with(base_path_) ? base_path_.size() : 0;
  const std::vector<std::string> sent = segments_of_path(request.target.substr(start));
  const auto fits = [](const std::string& wanted, const std::string& given) {
    return wanted.empty() || wanted == given;
  };
  const auto slots = [](const Gap& gap) { return std::ranges::count(gap.segments, ""); };
  Gap* best = nullptr;
  for (Gap& gap : gaps_[{request.method, sent.size()}]) {
    if (!std::ranges::equal(gap.segments, sent, fits)) continue;
    if (best == nullptr || slots(gap) < slots(*best)) best = &gap;
  }
  return best != nullptr && best->shape != nullptr ? best : nullptr;
}

Schema& Overheard::part(const Schema*& place) {
  if (place == nullptr) {
    Schema& added = schemas_.emplace_back();
    place = writable_[&added] = &added;
  }
  return *writable_.at(place);
}

void Overheard::absorb(Schema& shape, const Value& value, int depth) {
  constexpr int deepest = 5;
  // A map may be keyed by ids, of which there is no end.
  constexpr std::size_t most_properties = 60;
  shape.nullable = shape.nullable || value.is_null();
  if (value.is_null()) return;
  if (shape.type == Schema::Type::unknown) shape.type = type_heard(value);
  if (depth == deepest || shape.type != type_heard(value)) return;
  if (value.is_list() && !value.as_list().empty()) {
    absorb(part(shape.items), value.as_list().back(), depth + 1);
  }
  if (!value.is_map()) return;
  for (const auto& [name, member] : value.as_map()) {
    auto known = std::ranges::find(shape.properties, name, &openapi::Property::name);
    if (known == shape.properties.end()) {
      if (shape.properties.size() == most_properties) continue;
      known = shape.properties.insert(known, {.name = name});
    }
    absorb(part(known->schema), member, depth + 1);
  }
}

void Overheard::hear(const http::Request& request, const http::Response& response) {
  Gap* gap = response.status / 100 == 2 ? gap_for(request) : nullptr;
  if (gap == nullptr) return;
  const Value body = try_parse_json(response.body).value_or(Value());
  if (!body.is_map() && !body.is_list()) return;
  gap->status = std::max(gap->status, response.status);
  absorb(*gap->shape, body, 0);
}

std::vector<openapi::Operation*> Overheard::write_down() {
  std::vector<openapi::Operation*> told;
  for (auto& [key, gaps] : gaps_) {
    for (const Gap& gap : gaps) {
      if (gap.status == 0) continue;
      auto& responses = gap.operation->responses;
      auto success = std::ranges::find_if(
          responses, [](const openapi::Response& one) { return one.status.starts_with('2'); });
      if (success == responses.end()) success = responses.emplace(responses.begin());
      success->status = std::to_string(gap.status);
      success->media_type = "application/json";
      success->schema = gap.shape;
      told.push_back(gap.operation);
    }
  }
  return told;
}

}  // namespace rook::mapper
