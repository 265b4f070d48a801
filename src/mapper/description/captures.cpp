#include "description/captures.h"

#include <fmt/format.h>

#include <algorithm>

namespace rook::mapper {
namespace {

using Kind = Source::Kind;

std::string expression_for(const Value& sent) {
  return sent.is_text() ? expression_of(sent.as_text()) : model::literal_expression(sent);
}

std::optional<std::string> scope_value(const Action& action, const Scope& scope) {
  const auto& slots = action.route->slots;
  for (std::size_t index = 0; index < slots.size(); ++index) {
    if (slots[index].collection == scope.collection)
      return expression_of(action.slot_values[index]);
  }
  return std::nullopt;
}

std::optional<std::string> field_value(const Action& action, const Resource& resource,
                                       const Source& source, const std::string& field) {
  if (const auto scope = std::ranges::find(resource.scopes, field, &Scope::field);
      scope != resource.scopes.end()) {
    if (auto value = scope_value(action, *scope)) return value;
  }
  if (field == resource.key && source.kind == Kind::naming) {
    return expression_of(action.slot_values.back());
  }
  if (field == resource.key && source.key) return source.key->expression;
  if (const auto shown = source.record.scalar(field)) return shown->expression;
  if (const auto list = source.record.member(field)) return list->expression;
  const auto sent = action.sent.find(field);
  if (sent != action.sent.end()) return expression_for(sent->second);
  // What the model uses must be captured somewhere, so the first source guesses.
  if (source.route != resource.sources.front().route) return std::nullopt;
  return model::member_expression(source.record.expression, field);
}

// Lets the search pick one of the first items, and counts an empty list as a refusal.
void pick_from_list(Action& action, Record& list) {
  const auto pick = Params(&action.draft.params).add(integer_param("pick", 0, 4));
  action.draft.request.ok = fmt::format("response.ok && size({}) > 0", list.expression);
  list.expression = fmt::format("{0}[{1} % size({0})]", list.expression, pick);
}

void add_capture(Action& action, const Resource& resource, Source source) {
  if (source.kind == Kind::naming && !action.variant.names_a_new_one) return;
  if (source.kind == Kind::listing) pick_from_list(action, source.record);
  auto fields = resource.used_fields;
  fields.erase(resource.key);
  // Rules about a parent and its parts need to know whose part this is.
  if (resource.sources.size() == 1 && !resource.scopes.empty()) {
    fields.insert(resource.scopes.back().field);
  }
  Words names{resource.key};
  names.insert(names.end(), fields.begin(), fields.end());

  model::DraftCapture capture{resource.type};
  for (const auto& name : names) {
    const auto value = field_value(action, resource, source, name);
    if (!value) return;
    capture.fields.emplace_back(name, *value);
  }
  action.draft.captures.push_back(std::move(capture));
}

}  // namespace

void add_captures(Action& action, const Catalog& catalog) {
  for (auto [each, end] = catalog.by_source.equal_range(action.route); each != end; ++each) {
    const auto& resource = *each->second;
    if (resource.used_fields.empty()) continue;
    add_capture(action, resource,
                *std::ranges::find(resource.sources, action.route, &Source::route));
  }
}

}  // namespace rook::mapper
