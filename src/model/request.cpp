#include "rook/model/request.h"

#include <algorithm>
#include <cctype>

#include "rook/model/step.h"

namespace rook::model {
namespace {

void append(std::vector<expr::Reference>& all, const std::vector<expr::Reference>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

template <typename T>
void append(std::vector<expr::Reference>& all, const TemplateNamed<T>& named) {
  for (const auto& [name, item] : named) {
    append(all, name.references());
    append(all, item.references());
  }
}

Value evaluate_map(const ValueTemplate& map, const expr::Scope& scope) {
  Value::Map entries;
  entries.reserve(map.items.size());
  for (std::size_t index = 0; index < map.items.size(); ++index) {
    auto key = map.keys[index].render(scope);
    auto value = map.items[index].evaluate(scope);
    // Two templates may give the same key. As in JSON, the last one counts.
    if (auto* earlier = lookup(entries, key)) {
      *earlier = std::move(value);
    } else {
      entries.emplace_back(std::move(key), std::move(value));
    }
  }
  return entries;
}

}  // namespace

Value ValueTemplate::evaluate(const expr::Scope& scope) const {
  if (kind == Kind::constant) return constant;
  if (kind == Kind::text) return text.evaluate(scope);
  if (kind == Kind::map) return evaluate_map(*this, scope);

  Value::List list;
  list.reserve(items.size());
  for (const auto& item : items)
    list.push_back(item.evaluate(scope));
  return list;
}

std::vector<expr::Reference> ValueTemplate::references() const {
  auto found = text.references();
  for (const auto& key : keys)
    append(found, key.references());
  for (const auto& item : items)
    append(found, item.references());
  return found;
}

std::vector<expr::Reference> Request::references() const {
  auto found = target.references();
  append(found, query);
  append(found, headers);
  append(found, json.references());
  append(found, form);
  for (const auto& [name, field] : multipart) {
    append(found, name.references());
    append(found, field.content.references());
    if (field.filename) append(found, field.filename->references());
    if (field.content_type) append(found, field.content_type->references());
  }
  append(found, text.references());
  if (ok) append(found, ok->references());
  return found;
}

bool is_header_name(std::string_view name) {
  const auto is_token_character = [](unsigned char byte) {
    return std::isalnum(byte) != 0 ||
           std::string_view("!#$%&'*+-.^_`|~").find(static_cast<char>(byte)) !=
               std::string_view::npos;
  };
  return !name.empty() && std::ranges::all_of(name, is_token_character);
}

}  // namespace rook::model
