#include "leaves.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "rook/engine/executor.h"
#include "rook/value/json.h"

namespace rook::engine {
namespace {

bool is_digit(char symbol) {
  return symbol >= '0' && symbol <= '9';
}

// A key that is data (an id, a token) rather than a field's name differs from run to run, so all
// such keys of a map are learned as one field.
bool is_data_key(const std::string& key, bool on_both_sides) {
  constexpr std::size_t token_length = 12;
  if (std::ranges::none_of(key, is_digit)) return false;
  return !on_both_sides || is_digit(key.front()) || key.size() >= token_length;
}

struct Place {
  std::string field;
  std::string location;
  std::string dotted;  // From the entity down, without list indexes: what `ignore` names.

  Place with(const std::string& field_suffix, const std::string& location_suffix) const {
    return {field + field_suffix, location + location_suffix, dotted};
  }
};

class Comparison {
 public:
  Comparison(const model::Reader* reader, std::vector<Difference>& differences)
      : reader_(reader), differences_(differences) {}

  void compare(const Place& place, const Value* left, const Value* right) {
    const bool both = left != nullptr && right != nullptr;
    if (both && *left == *right) return;
    if (both && left->is_map() && right->is_map()) {
      compare_maps(place, *left, *right);
    } else if (both && left->is_list() && right->is_list()) {
      compare_lists(place, left->as_list(), right->as_list());
    } else {
      differences_.push_back({place.field, place.location, leaf(left), leaf(right)});
    }
  }

 private:
  static std::optional<Value> leaf(const Value* value) {
    return value != nullptr ? std::optional(*value) : std::nullopt;
  }

  void compare_sizes(const Place& place, const Value& left, const Value& right) {
    compare(place.with(".size()", ".size()"), &left, &right);
  }

  void compare_lists(const Place& place, const Value::List& left, const Value::List& right) {
    compare_sizes(place, left.size(), right.size());
    for (std::size_t index = 0; index < std::min(left.size(), right.size()); ++index) {
      if (left[index] == right[index]) continue;
      compare(place.with("[]", fmt::format("[{}]", index)), &left[index], &right[index]);
    }
  }

  void compare_maps(const Place& place, const Value& left, const Value& right) {
    for (const auto& [key, value] : left.as_map()) {
      compare_entry(place, key, &value, right.find(key));
    }
    for (const auto& [key, value] : right.as_map()) {
      if (left.find(key) == nullptr) compare_entry(place, key, nullptr, &value);
    }
    // A map keyed by ids is a list in all but name, and its length counts even if its keys cannot.
    const auto count_data_keys = [](const Value& map) {
      return std::ranges::count_if(
          map.as_map(), [](const auto& entry) { return is_data_key(entry.first, false); });
    };
    if (!place.dotted.empty()) compare_sizes(place, count_data_keys(left), count_data_keys(right));
  }

  void compare_entry(const Place& parent, const std::string& key, const Value* left,
                     const Value* right) {
    const bool both = left != nullptr && right != nullptr;
    if (both && *left == *right) return;
    Place place = parent.with(is_data_key(key, both) ? ".*" : "." + key, "." + key);
    place.dotted += place.dotted.empty() ? key : "." + key;
    if (!is_ignored(key) && !is_ignored(place.dotted)) compare(place, left, right);
  }

  bool is_ignored(const std::string& name) const {
    if (name == "_name") return true;
    return reader_ != nullptr && std::ranges::count(reader_->ignore, name) > 0;
  }

  const model::Reader* reader_;
  std::vector<Difference>& differences_;
};

}  // namespace

bool is_compared(const Entity& entity) {
  return entity.role == nullptr || !entity.role->shared;
}

void compare_leaves(const Entity& entity, const Value& left, const Value& right,
                    std::vector<Difference>& differences) {
  if (!is_compared(entity)) return;
  Comparison(entity.reader, differences).compare({entity.type, entity.name, ""}, &left, &right);
}

std::vector<Difference> changes_since(const Snapshot& earlier, const World& world) {
  std::vector<Difference> changes;
  for (std::size_t index = 0; index < earlier.entities.size(); ++index) {
    const Entity& entity = world.entities()[index];
    compare_leaves(entity, earlier.entities[index], entity.value, changes);
  }
  return changes;
}

void drop_unstable(std::vector<Difference>& differences, const UnstableFields& unstable,
                   model::Builtin builtin) {
  std::erase_if(differences, [&](const Difference& difference) {
    return unstable.skipped_by(builtin, difference.field);
  });
}

std::string show_leaf(const std::optional<Value>& leaf) {
  // Never cut: half a secret would slip past redaction.
  constexpr std::size_t longest = 300;
  if (!leaf) return "nothing";
  const std::string json = to_spaced_json(*leaf);
  return json.size() <= longest ? json : fmt::format("{} too long to show", describe(leaf->kind()));
}

bool Difference::is_between_times() const {
  return left && right && looks_like_time(*left) && looks_like_time(*right);
}

bool looks_like_time(const Value& value) {
  if (value.is_number()) {
    const double count = value.as_number().to_double();
    constexpr std::array per_second{1.0, 1e3, 1e6, 1e9};
    return std::ranges::any_of(
        per_second, [&](double scale) { return count > 1e9 * scale && count < 5e9 * scale; });
  }
  if (!value.is_text()) return false;
  const std::string& text = value.as_text();
  if (const auto number = Number::parse(text)) return looks_like_time(*number);
  const auto colon = text.find(':');
  return colon != std::string::npos && colon >= 2 && colon + 2 < text.size() &&
         is_digit(text[colon - 1]) && is_digit(text[colon + 1]) && is_digit(text[colon + 2]);
}

}  // namespace rook::engine
