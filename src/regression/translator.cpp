#include "translator.h"

#include <algorithm>
#include <set>

#include "helper_names.h"

namespace rook::regression {
namespace {

using Kind = expr::Node::Kind;
using Type = Term::Type;

bool is_text(const expr::Node& node) {
  return node.kind == Kind::literal && node.value.is_text();
}

bool has_distinct_keys(const Entries& entries) {
  std::set<std::string_view> keys;
  return std::ranges::all_of(entries,
                             [&](const auto& each) { return keys.insert(each.first).second; });
}

Type result_of(const HelperFunction& function) {
  return function.is_predicate ? Type::boolean : Type::helper_value;
}

std::string constant_text(const expr::Template& source) {
  return source.render(expr::Scope());
}

}  // namespace

bool is_constant(const expr::Template& source) {
  return std::ranges::none_of(source.parts(),
                              [](const auto& part) { return part.expression.has_value(); });
}

Term Translator::translate(const expr::Node& node) {
  const auto child = [&](std::size_t index) { return translate(node.children.at(index)); };
  switch (node.kind) {
    case Kind::literal:
      return literal(node.value);
    case Kind::name:
      return name(node.name);
    case Kind::list:
      return {Language::list(translate_all(node.children)), Type::other};
    case Kind::map:
      return map(node.children);
    case Kind::field:
      return language_.field(child(0), node.name);
    case Kind::has:
      return {language_.call("has", {child(0).code, Language::text(node.name)}), Type::boolean};
    case Kind::index: {
      const Term owner = child(0);
      const expr::Node& key = node.children.at(1);
      return is_text(key) ? language_.field(owner, key.value.as_text())
                          : language_.index(owner, child(1));
    }
    case Kind::unary:
      return language_.unary(node.name, child(0));
    case Kind::binary:
      return binary(node);
    case Kind::conditional: {
      const Term condition = child(0);
      const Term then = child(1);
      return language_.choice(condition, then, child(2));
    }
    case Kind::call: {
      const HelperFunction& function = find_helper_function(node.name);
      return {language_.call(function.in_helper, translate_all(node.children)),
              result_of(function)};
    }
    case Kind::macro:
      break;
  }
  return macro(node);
}

Term Translator::literal(const Value& value) {
  if (value.is_null()) return {language_.null(), Type::other};
  if (value.is_bool()) return {language_.boolean(value.as_bool()), Type::boolean};
  if (value.is_text()) return {Language::text(value.as_text()), Type::other};
  if (value.is_number()) {
    const Number& number = value.as_number();
    if (!language_.has_literal_for(number)) {
      return {language_.call("number", {Language::text(number.to_string())})};
    }
    return {number.to_string(), Type::integer,
            number.sign() < 0 ? Term::Binding::sign : Term::Binding::atom};
  }
  if (value.is_list()) {
    Codes items;
    for (const Value& item : value.as_list()) {
      items.push_back(literal(item).code);
    }
    return {Language::list(std::move(items)), Type::other};
  }
  Entries entries;
  for (const auto& [key, item] : value.as_map()) {
    entries.emplace_back(key, literal(item).code);
  }
  return {map(entries), Type::other};
}

Code Translator::translate(const expr::Template& source) {
  if (!source.is_single_expression()) return interpolate(source, "text");
  return translate(source.parts().front().expression->root()).code;
}

Code Translator::translate(const model::ValueTemplate& source) {
  using Shape = model::ValueTemplate::Kind;
  if (source.kind == Shape::constant) return literal(source.constant).code;
  if (source.kind == Shape::text) return translate(source.text);

  Codes items;
  for (const model::ValueTemplate& item : source.items) {
    items.push_back(translate(item));
  }
  if (source.kind == Shape::list) return Language::list(std::move(items));

  if (std::ranges::all_of(source.keys, is_constant)) {
    Entries entries;
    for (std::size_t index = 0; index < items.size(); ++index) {
      entries.emplace_back(constant_text(source.keys[index]), items[index]);
    }
    return map(entries);
  }
  for (std::size_t index = 0; index < items.size(); ++index) {
    items[index] = language_.pair(interpolate(source.keys[index], "text"), items[index]);
  }
  return language_.call("map_of", items);
}

Code Translator::interpolate(const expr::Template& source, std::string_view helper) {
  if (is_constant(source)) return Language::text(constant_text(source));
  Names texts(1);
  Codes values;
  for (const expr::Template::Part& part : source.parts()) {
    if (part.expression) {
      values.push_back(translate(part.expression->root()).code);
      texts.emplace_back();
    } else {
      texts.back() += part.text;
    }
  }
  return language_.interpolate(helper, texts, values);
}

Term Translator::name(const std::string& name) {
  if (std::ranges::count(macro_variables_, name) + std::ranges::count(free_names_, name) == 0) {
    free_names_.push_back(name);
  }
  return {language_.variable(name)};
}

Term Translator::binary(const expr::Node& node) {
  if (node.name == "&&" || node.name == "||") {
    // The languages' own operators would not ignore an error on their left.
    Codes operands;
    add_operands(node, node.name, operands);
    return {language_.call(node.name == "&&" ? "all_of" : "any_of", operands), Type::boolean};
  }
  const Term left = translate(node.children.at(0));
  const expr::Node& right = node.children.at(1);
  if ((node.name == "==" || node.name == "!=") && right.kind == Kind::literal &&
      right.value.is_null()) {
    const Term is_null{language_.call("is_null", {left.code}), Type::boolean};
    return node.name == "==" ? is_null : language_.unary("!", is_null);
  }
  return language_.binary(node.name, left, translate(right));
}

void Translator::add_operands(const expr::Node& node, const std::string& symbol, Codes& operands) {
  if (node.kind != Kind::binary || node.name != symbol) {
    operands.push_back(language_.lambda({}, translate(node).code));
    return;
  }
  for (const expr::Node& child : node.children) {
    add_operands(child, symbol, operands);
  }
}

Term Translator::macro(const expr::Node& node) {
  Codes arguments{translate(node.children.front()).code};
  macro_variables_.push_back(node.variable);
  for (std::size_t index = 1; index < node.children.size(); ++index) {
    arguments.push_back(language_.lambda({node.variable}, translate(node.children[index]).code));
  }
  macro_variables_.pop_back();
  const HelperFunction& function = find_helper_function(node.name);
  return {language_.call(function.in_helper, arguments), result_of(function)};
}

Term Translator::map(const std::vector<expr::Node>& keys_and_values) {
  const Codes codes = translate_all(keys_and_values);
  Entries entries;
  Codes pairs;
  for (std::size_t index = 0; index + 1 < codes.size(); index += 2) {
    const expr::Node& key = keys_and_values[index];
    if (is_text(key)) entries.emplace_back(key.value.as_text(), codes[index + 1]);
    pairs.push_back(language_.pair(codes[index], codes[index + 1]));
  }
  if (entries.size() == pairs.size()) return {map(entries), Type::other};
  return {language_.call("map_of", pairs)};
}

Code Translator::map(const Entries& entries) {
  const auto keeps_order = [&](const auto& entry) { return language_.keeps_order_of(entry.first); };
  if (std::ranges::all_of(entries, keeps_order) && has_distinct_keys(entries)) {
    return language_.map(entries);
  }
  Codes pairs;
  for (const auto& [key, value] : entries) {
    pairs.push_back(language_.pair(Language::text(key), value));
  }
  return language_.call("map_of", pairs);
}

Codes Translator::translate_all(const std::vector<expr::Node>& nodes) {
  Codes codes;
  for (const expr::Node& node : nodes) {
    codes.push_back(translate(node).code);
  }
  return codes;
}

}  // namespace rook::regression
