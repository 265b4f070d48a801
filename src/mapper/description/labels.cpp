#include "description/labels.h"

#include <algorithm>

#include <fmt/format.h>
#include "description/sources.h"
#include "rook/support/text.h"

namespace rook::mapper {
namespace {

// Django REST framework names an operation by its path and a word for its method.
bool only_repeats_path(Words words, const Route& route) {
  if (words.empty() || !is_among(words.back(), "list create retrieve update destroy")) return false;
  words.pop_back();
  if (!words.empty() && words.back() == "partial") words.pop_back();
  const auto path = words_of(route.shape);
  return words.size() <= path.size() && std::equal(words.rbegin(), words.rend(), path.rbegin());
}

// Without what frameworks add: FastAPI the path and method, NestJS and others the class.
std::string tidy_id(const Route& route) {
  const auto& operation = *route.operation;
  auto words = words_of(operation.id);
  if (only_repeats_path(words, route)) return "";
  const auto tail = words_of(operation.path + " " + operation.method);
  if (words.size() > tail.size() && std::equal(tail.rbegin(), tail.rend(), words.rbegin())) {
    words.resize(words.size() - tail.size());
  }
  const auto using_method = std::ranges::find(words, "using");
  words.erase(using_method, words.end());
  std::erase(words, "controller");
  // Spring numbers the methods that share a name, such as "create_1".
  const bool is_numbered = words.size() == 2 && std::isdigit(words.back().front()) != 0;
  const bool is_bare =
      (words.size() == 1 || is_numbered) &&
      is_among(words.front(), "create get list update delete find index show save");
  return is_bare ? "" : joined(words);
}

std::string verb_for(const Route& route) {
  if (route.is("GET")) return !route.ends_in_slot && is_plural(route.last) ? "list" : "get";
  if (route.is("HEAD")) return "check";
  if (route.is("DELETE")) return "delete";
  if (route.is("PUT")) return route.ends_in_slot ? "replace" : "set";
  return route.is("POST") && !route.ends_in_slot ? "create" : "update";
}

std::string name_from_path(const Route& route) {
  const auto parent = route.slots.empty() ? "" : route.slots.back().noun;
  if (route.ends_in_slot) return verb_for(route) + "_" + (parent.empty() ? route.last : parent);
  if (route.is("POST") && (is_plural(route.last) || collection_of(route) != route.shape)) {
    return (route.only_reads() ? "find_" : "create_") + noun_made_by(route);
  }
  if (route.is("POST")) return route.last + "_" + parent;
  return verb_for(route) + "_" + parent + "_" + route.last;
}

bool takes_a_number(const Action& action) {
  return std::ranges::any_of(action.draft.params, [](const model::Param& param) {
    return param.kind != model::Param::Kind::text;
  });
}

}  // namespace

std::string name_for(const Action& action) {
  auto name = tidy_id(*action.route);
  if (name.empty()) name = name_from_path(*action.route);
  const auto& variant = action.variant;
  if (variant.names_a_new_one && action.route->is("PUT")) name += "_new";
  if (!variant.reference.empty()) {
    const auto noun = noun_in(variant.reference);
    return name + "_with_" + (noun.empty() ? variant.reference : noun);
  }
  if (variant.items > 1) return name + "_of_two";
  return variant.is_minimal ? name + "_minimal" : name;
}

std::string lacking_value(const std::string& input) {
  return fmt::format("Nothing in the description gives a value for '{}'.", shorten(input, 60));
}

double weight_for(const Action& action) {
  const auto& route = *action.route;
  const auto& variant = action.variant;
  const bool captures = !action.draft.captures.empty();
  if (route.only_reads() && !captures) return action.draft.requirements.empty() ? 0.05 : 0.2;
  if (!action.unknown_id.empty()) return 0.1;
  if (variant.is_minimal) return 0.3;
  const bool only_renames = route.is("PUT PATCH") && !captures && !takes_a_number(action) &&
                            action.draft.requirements.size() < 2 && route.ends_in_slot;
  if (only_renames || route.is("DELETE") || variant.items > 1 || route.only_reads()) return 0.5;
  return 1;
}

}  // namespace rook::mapper
