#include "description/resource.h"

#include <algorithm>

#include "description/values.h"

namespace rook::mapper {

bool Resource::has_field(const std::string& field) const {
  if (role != nullptr) return role->facts.contains(field);
  if (field == key) return true;
  const auto& source = sources.front();
  if (source.record.scalar(field)) return true;
  const auto input = input_named(*source.route, field);
  return source.kind != Source::Kind::listing && input && input->required &&
         is_scalar(*input->schema);
}

const openapi::Schema* Resource::schema_of(const std::string& field) const {
  if (role != nullptr) return role->facts.at(field).schema;
  const auto& source = sources.front();
  const auto found = field == key && source.key ? source.key : source.record.scalar(field);
  return found ? found->schema : nullptr;
}

std::optional<std::string> Resource::field_named(const std::string& name) const {
  for (const auto& field : key_candidates(name, noun)) {
    if (has_field(field)) return field;
  }
  return has_field(key) ? std::optional(key) : std::nullopt;
}

const Scope* Resource::scope_at(const Slot& slot) const {
  const auto found = std::ranges::find(scopes, slot.collection, &Scope::collection);
  return found == scopes.end() ? nullptr : &*found;
}

std::string Resource::use(const std::string& name, const std::string& field) {
  used_fields.insert(field);
  return model::member_expression(name, field);
}

Words key_candidates(const std::string& name, const std::string& noun) {
  const auto words = stems_of(name);
  const auto last = words.empty() ? "id" : words.back();
  const bool says_which = is_among(last, key_words) || is_among(last, "email username");
  // Of a name such as "parent_id", only the last word is about the entity that it points to.
  Words fields;
  if (words.size() == 1 || noun_in(name) == noun) fields.push_back(joined(words));
  if (says_which) fields.push_back(last);
  if (last == "name") fields.emplace_back("username");
  if (!says_which || is_among(last, "id uuid uid pk")) {
    fields.insert(fields.end(), {"id", noun + "_id", "uuid"});
  }
  return fields;
}

std::string noun_in(const std::string& name) {
  auto words = stems_of(name);
  while (!words.empty() && (is_among(words.back(), key_words) || words.back() == "or"))
    words.pop_back();
  return joined(words);
}

std::optional<openapi::Property> input_named(const Route& route, const std::string& name) {
  for (const auto& input : route.inputs()) {
    if (snake_case(input.name) == name) return input;
  }
  return std::nullopt;
}

}  // namespace rook::mapper
