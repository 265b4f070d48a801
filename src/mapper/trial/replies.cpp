#include "trial/replies.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "rook/model/draft.h"
#include "rook/model/step.h"
#include "rook/survey/pattern.h"
#include "rook/value/json.h"
#include "trial/repair/complaints.h"

namespace rook::mapper::trial {
namespace {

using survey::Pattern;

struct Part {
  std::string expression;
  std::string name;    // Squeezed.
  std::string parent;  // Likewise.
  Value value;
  int depth = 0;
};

// The body and all that its maps hold, the shallowest first.
std::vector<Part> parts_of(const Value& body) {
  constexpr std::size_t most_parts = 500;
  std::vector<Part> parts{{.expression = "response.body", .value = body}};
  for (std::size_t index = 0; index < parts.size() && parts.size() < most_parts; ++index) {
    const Part whole = parts[index];
    if (!whole.value.is_map()) continue;
    for (const auto& [key, member] : whole.value.as_map()) {
      parts.push_back({model::member_expression(whole.expression, key), squeezed(key), whole.name,
                       member, whole.depth + 1});
    }
  }
  return parts;
}

bool is_scalar(const Value& value) {
  return value.is_number() || (value.is_text() && !value.as_text().empty());
}

bool names_identifier(const std::string& name, const std::string& type) {
  static const Pattern identifier("^(id|uuid|uid|pk|key|slug|code|number|ref|reference|name)$");
  return identifier.occurs_in(name.starts_with(type) ? name.substr(type.size()) : name);
}

// Zero if the part is not the field at all.
int likeness(const Part& part, const std::string& type, const std::string& field) {
  static const Pattern envelope("^(|data|result|item|payload|attributes|user|account|record)$");
  if (!is_scalar(part.value)) return 0;
  int score = 0;
  if (names_identifier(field, type) && names_identifier(part.name, type)) {
    score = part.name.ends_with("id") ? 30 : 10;
    if (part.name == "name") score = 5;
  }
  if (part.name == field || part.name == type + field) score = 50;
  if (score == 0) return 0;
  if (part.parent == type) return score + 15;
  return envelope.occurs_in(part.parent) ? score + 10 - part.depth : std::max(score / 5, 1);
}

std::optional<std::string> item_with(const Part& list, const std::string& type,
                                     const Value& captured) {
  for (const auto& [field, value] : captured.as_map()) {
    const auto is_it = [&, &field = field, &value = value](const Value& item) {
      return item.find(field) != nullptr && *item.find(field) == value;
    };
    if (std::ranges::count_if(list.value.as_list(), is_it) != 1) continue;
    const std::string matches =
        fmt::format("{}.filter(each, {} == {})", list.expression,
                    model::member_expression("each", field), model::member_expression(type, field));
    return fmt::format("first({} + [null])", matches);
  }
  return std::nullopt;
}

}  // namespace

bool misses(const std::string& expression, const Answer& answer) {
  try {
    const auto parsed = expr::Expression::parse(expression);
    const auto is_reply = [](const expr::Reference& use) { return use.path[0] == "response"; };
    if (parsed.references().empty() || !std::ranges::all_of(parsed.references(), is_reply)) {
      return false;
    }
    expr::Scope scope;
    scope.bind("response", answer.to_value());
    return parsed.evaluate(scope).is_null();
  } catch (const Error&) {
    return true;
  }
}

std::vector<std::string> locate_field(const Answer& answer, const std::string& type,
                                      const std::string& field) {
  static const Pattern ends_in_identifier(R"(/[^/?#]*\d[^/?#]*/?([?#]|$))");
  const auto rank = [&](const Part& part) {
    return likeness(part, squeezed(type), squeezed(field));
  };
  std::vector<Part> parts = parts_of(answer.body);
  std::erase_if(parts, [&](const Part& part) { return rank(part) == 0; });
  std::ranges::stable_sort(parts, std::greater(), rank);

  std::vector<std::string> places;
  std::ranges::transform(parts, std::back_inserter(places), &Part::expression);
  if (!names_identifier(squeezed(field), squeezed(type))) return places;
  const std::string location = answer.header("location");
  if (ends_in_identifier.occurs_in(location) || (answer.status() == 201 && !location.empty())) {
    places.emplace_back("extract(response.headers.location, '([^/?#]+)/?(?:[?#].*)?$')");
  }
  if (is_scalar(answer.body)) places.emplace_back("response.body");
  return places;
}

std::optional<std::string> locate_token(const Answer& answer) {
  static const std::vector<Pattern> names{
      Pattern("^(access(token)?|(auth|api|session|bearer)?token|jwt|apikey)$"),
      Pattern("(token|key|secret|session(id)?|^sid|^auth|authorization|bearer)$")};
  static const Pattern other_purpose("refresh|csrf|xsrf|verif|reset|confirm|public");
  static const Pattern bare_token(R"(^"?[\w.~+/=-]{16,}"?$)");
  const std::vector<Part> parts = parts_of(answer.body);
  for (const Pattern& name : names) {
    for (const Part& part : parts) {
      const bool is_token = name.occurs_in(part.name) || name.occurs_in(part.parent + part.name) ||
                            (part.name == "value" && name.occurs_in(part.parent));
      if (part.value.is_text() && is_token && !other_purpose.occurs_in(part.parent + part.name)) {
        return part.expression;
      }
    }
  }
  for (const auto& [name, value] : answer.response.headers) {
    if (!names[1].occurs_in(squeezed(name)) || other_purpose.occurs_in(name)) continue;
    const std::string header = model::member_expression("response.headers", name);
    return value.find(' ') == std::string::npos ? header : "last(" + header + ".split(' '))";
  }
  if (!bare_token.occurs_in(answer.response.body)) return std::nullopt;
  return answer.body.is_text() ? "response.body" : "response.text";
}

std::optional<std::string> locate_csrf_token(const Answer& answer, bool gives_nothing_else) {
  static const Pattern named("^(x?[cx]srf(token)?|authenticitytoken)$");
  for (const Part& part : parts_of(answer.body)) {
    const bool is_it = named.occurs_in(part.name) || (gives_nothing_else && part.name == "token");
    if (is_it && part.value.is_text()) return part.expression;
  }
  for (const auto& [name, value] : answer.response.headers) {
    if (named.occurs_in(squeezed(name))) return model::member_expression("response.headers", name);
  }
  return std::nullopt;
}

std::optional<ListInReply> locate_list(const Answer& answer, const std::string& type) {
  static const Pattern envelope("^(|data|results?|items|rows|records|content|payload)$");
  for (const Part& part : parts_of(answer.body)) {
    const bool is_named =
        envelope.occurs_in(part.name) || part.name.starts_with(squeezed(type).substr(0, 4));
    if (!answer.accepted || !is_named || !part.value.is_list() || part.value.as_list().empty())
      continue;
    return ListInReply{part.expression, part.value.as_list().front()};
  }
  return std::nullopt;
}

std::string locate_entity(const Answer& answer, const std::string& type, const Value& captured) {
  static const Pattern envelope("^(data|result|item|payload)$");
  const auto is_identity = [&](const auto& member) {
    return names_identifier(squeezed(member.first), squeezed(type)) &&
           std::ranges::any_of(captured.as_map(), [&](const auto& field) {
             return to_plain_text(field.second) == to_plain_text(member.second);
           });
  };
  const std::vector<Part> parts = parts_of(answer.body);
  auto holder = std::ranges::find_if(parts, [&](const Part& part) {
    return part.value.is_map() && std::ranges::any_of(part.value.as_map(), is_identity);
  });
  if (holder == parts.end()) {
    for (const Part& part : parts) {
      if (!part.value.is_list() || (part.depth > 0 && !envelope.occurs_in(part.name))) continue;
      if (const auto item = item_with(part, type, captured)) return *item;
    }
    holder = std::ranges::find_if(parts, [&](const Part& part) {
      return part.depth == 1 && part.value.is_map() &&
             (envelope.occurs_in(part.name) || part.name == squeezed(type));
    });
  }
  if (holder == parts.end()) return "";
  const Value* inner = holder->value.find(type);
  if (holder->depth > 0 && holder->value.as_map().size() == 1 && inner != nullptr &&
      inner->is_map()) {
    return model::member_expression(holder->expression, type);
  }
  const Value* attributes = holder->value.find("attributes");
  const bool is_json_api = attributes != nullptr && attributes->is_map() &&
                           holder->value.as_map().size() <= 5 && holder->depth > 0;
  if (is_json_api) return holder->expression + ".attributes";
  return holder->depth == 0 ? "" : holder->expression;
}

model::Named<std::string> fields_in_page(const Answer& answer) {
  static const Pattern element(
      R"re(\b((?:id|data-field|data-testid)="([\w-]+)")[^<>]*>\s*([\w.-]+)\s*<)re");
  static const Pattern dash("-");
  model::Named<std::string> fields;
  for (const auto& match : element.find_all(answer.response.body)) {
    const std::string name = dash.replace_all(match[2], "_");
    if (name == "id" || model::lookup(fields, name) != nullptr) continue;
    const bool is_number = Number::parse(match[3]).has_value();
    const std::string text = fmt::format("extract(response.text, '{}[^>]*> *({})')", match[1],
                                         is_number ? "-?[0-9.]+" : "[^<]*");
    fields.emplace_back(name, is_number ? "number(" + text + ")" : text);
  }
  return fields;
}

}  // namespace rook::mapper::trial
