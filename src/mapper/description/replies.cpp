#include "description/replies.h"

#include <algorithm>
#include <deque>

#include "description/values.h"
#include "rook/model/draft.h"

namespace rook::mapper {
namespace {

using openapi::Property;
using openapi::Schema;

constexpr int max_envelopes = 3;
constexpr std::size_t max_searched = 50;
constexpr Vocabulary wrappers = "data result payload record item entity response content value row";
constexpr Vocabulary remarks =
    "status success ok message msg code error meta metadata link status_code request_id timestamp "
    "warning pagination paging";

Record child(const Record& record, const Property& property) {
  return {model::member_expression(record.expression, property.name), &concrete(*property.schema)};
}

bool is_object(const Property& property) {
  return concrete(*property.schema).type == Schema::Type::object;
}

const Property* wrapped_in(const Record& record, const std::string& noun) {
  if (record.schema == nullptr || record.member("id")) return nullptr;
  std::vector<const Property*> content;
  for (const auto& property : record.schema->properties) {
    const auto name = noun_of(property.name);
    if (is_object(property) && (name == noun || is_among(name, "data result payload"))) {
      return &property;
    }
    if (!is_among(name, remarks)) content.push_back(&property);
  }
  const bool is_alone = content.size() == 1 && is_object(*content.front());
  return is_alone && !concrete(*content.front()->schema).properties.empty() ? content.front()
                                                                            : nullptr;
}

std::optional<Record> as_list(const Record& record) {
  if (record.schema->type != Schema::Type::array || record.schema->items == nullptr) return {};
  return Record{record.expression, &concrete(*record.schema->items)};
}

std::optional<Record> list_in(const Record& record, const std::string& noun, int depth) {
  if (record.schema == nullptr || depth == max_envelopes) return std::nullopt;
  if (auto list = as_list(record)) return list;
  for (const auto& property : record.schema->properties) {
    const auto name = noun_of(property.name);
    if (name != noun && !is_among(name, wrappers) && !is_among(name, "cursor embedded list")) {
      continue;
    }
    if (auto list = list_in(child(record, property), noun, depth + 1)) return list;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Record> Record::member(const std::string& name) const {
  if (schema == nullptr) return std::nullopt;
  for (const auto& property : schema->properties) {
    if (!property.schema->write_only && snake_case(property.name) == name) {
      return child(*this, property);
    }
  }
  return std::nullopt;
}

std::optional<Record> Record::scalar(const std::string& name) const {
  auto found = member(name);
  if (const auto attributes = found ? std::nullopt : member("attributes")) {
    found = attributes->member(name);
  }
  return found && is_scalar(*found->schema) ? found : std::nullopt;
}

Record body_of(const Route& route) {
  const auto* success = route.operation->success();
  const auto& responses = route.operation->responses;
  // Some generators describe a success only as the default.
  if (success == nullptr && responses.size() == 1 && responses.front().status == "default") {
    success = &responses.front();
  }
  if (success == nullptr || success->schema == nullptr) return {};
  const auto& schema = concrete(*success->schema);
  const bool is_open = schema.type == Schema::Type::object || schema.type == Schema::Type::unknown;
  return {.schema = is_open && schema.properties.empty() ? nullptr : &schema};
}

Record record_of(const Route& route, const std::string& noun) {
  auto record = body_of(route);
  for (int depth = 0; depth < max_envelopes; ++depth) {
    const auto* inner = wrapped_in(record, noun);
    if (inner == nullptr) break;
    record = child(record, *inner);
    if (record.schema->properties.empty()) record.schema = nullptr;
  }
  return record;
}

std::optional<Record> list_of(const Route& route, const std::string& noun) {
  if (auto list = list_in(body_of(route), noun, 0)) return list;
  // The lines of an order, in whatever envelope that comes.
  return route.ends_in_slot ? list_in(record_of(route, route.slots.back().noun), noun, 0)
                            : std::nullopt;
}

std::optional<Record> find_in_reply(const Route& route, Vocabulary names) {
  std::deque<Record> waiting{body_of(route)};
  for (std::size_t searched = 0; !waiting.empty() && searched < max_searched; ++searched) {
    const auto record = waiting.front();
    waiting.pop_front();
    if (record.schema == nullptr) continue;
    for (const auto& property : record.schema->properties) {
      const bool is_named = is_among(snake_case(property.name), names);
      if (is_named && is_scalar(*property.schema)) return child(record, property);
      if (is_object(property)) waiting.push_back(child(record, property));
    }
  }
  return std::nullopt;
}

std::string noun_of_schema(const Schema* schema) {
  if (schema == nullptr) return {};
  auto words = stems_of(schema->name.substr(schema->name.rfind('.') + 1));
  std::erase_if(words, [](const std::string& word) {
    return is_among(word,
                    "response reply out output read dto view model schema public detail "
                    "resource entity result created get create");
  });
  return joined(words);
}

bool sends_location(const Route& route) {
  const auto names_it = [](const std::string& header) { return snake_case(header) == "location"; };
  return only_redirects(route) ||
         std::ranges::any_of(route.operation->responses, [&](const openapi::Response& response) {
           return response.status.starts_with('2') &&
                  std::ranges::any_of(response.headers, names_it);
         });
}

bool only_redirects(const Route& route) {
  return route.operation->success() == nullptr && (route.answers("302") || route.answers("303"));
}

}  // namespace rook::mapper
