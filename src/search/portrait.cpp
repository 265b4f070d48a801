#include "portrait.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <tuple>

#include "rook/engine/executor.h"
#include "rook/support/hash.h"

namespace rook::search {
namespace {

using Trust = Knowledge::Trust;

constexpr int deepest = 4;
constexpr std::size_t most_items = 8;
constexpr std::size_t most_fields = 64;
constexpr std::size_t longest_word = 24;

bool has_digit(std::string_view text) {
  return std::ranges::any_of(text, [](char symbol) { return symbol >= '0' && symbol <= '9'; });
}

bool names_an_id(std::string_view name) {
  return name == "id" || name == "pk" || name.ends_with("_id") || name.ends_with("Id") ||
         name.ends_with("ID") || name.ends_with("_ids") || name.ends_with("Ids");
}

class Painter {
 public:
  Painter(const Knowledge& knowledge, const std::vector<std::string>& texts_sent)
      : knowledge_(knowledge), texts_sent_(texts_sent) {}

  void paint(Key field, const Value& value, int depth, bool is_id) {
    if (value.is_map()) {
      paint_map(field, value.as_map(), depth);
    } else if (value.is_list()) {
      paint_list(field, value.as_list(), depth, is_id);
    } else if (value.is_null()) {
      add_trait(field, 0);
    } else if (value.is_bool()) {
      add_trait(field, value.as_bool() ? 1 : 2);
    } else if (is_id || engine::looks_like_time(value)) {
      return;
    } else if (value.is_number()) {
      paint_number(field, value.as_number());
    } else if (const auto number = Number::parse(value.as_text())) {
      paint_number(field, *number);
    } else {
      paint_text(field, value.as_text());
    }
  }

  Portrait finish() {
    // Sorted, because the items of a list may come in any order.
    std::ranges::sort(traits_);
    portrait_.exact += std::accumulate(traits_.begin(), traits_.end(), Key{0});
    portrait_.mode =
        std::accumulate(traits_.begin(), std::unique(traits_.begin(), traits_.end()), Key{0});
    portrait_.shape += portrait_.mode;
    std::ranges::sort(portrait_.quantities, [](const Quantity& left, const Quantity& right) {
      return std::tie(left.field, left.amount) < std::tie(right.field, right.amount);
    });
    return std::move(portrait_);
  }

 private:
  void add_trait(Key field, Key value) { traits_.push_back(hash_of(field, value)); }

  void add_quantity(Key field, const Number& amount) {
    portrait_.shape += hash_of(field, std::min(size_class(amount), 3));
    portrait_.exact += hash_of(field, std::bit_cast<Key>(amount.to_double()));
    portrait_.quantities.push_back({field, amount});
  }

  void paint_map(Key field, const Value::Map& entries, int depth) {
    if (depth == deepest || entries.size() > most_fields) return;
    for (const auto& [name, value] : entries) {
      if (name == "_name" || name == "_owner") continue;
      // Keys with digits are often ids, and so are all treated as one.
      const bool is_data = depth > 0 && has_digit(name);
      paint(hash_of(field, is_data ? std::string_view("*") : name), value, depth + 1,
            names_an_id(name));
    }
  }

  void paint_list(Key field, const Value::List& items, int depth, bool is_id) {
    paint_number(hash_of(field, "size"), static_cast<std::int64_t>(items.size()));
    if (depth == deepest || items.size() > most_items) return;
    for (const Value& item : items) {
      paint(hash_of(field, "[]"), item, depth + 1, is_id);
    }
  }

  void paint_number(Key field, const Number& amount) {
    const Trust trust = knowledge_.trust(field);
    if (trust == Trust::repeatable) add_quantity(field, amount);
    if (trust != Trust::unknown || amount.sign() == 0) return;
    const Key value = std::bit_cast<Key>(amount.to_double());
    portrait_.untested.push_back({field, hash_of(value)});
  }

  void paint_text(Key field, const std::string& text) {
    if (text.size() > longest_word || has_digit(text)) return;
    if (knowledge_.trust(hash_of(field, "word")) == Trust::noise) return;
    if (std::ranges::count(texts_sent_, text) > 0) {
      portrait_.exact += hash_of(field, text);
      return;
    }
    portrait_.words.push_back({hash_of(field, "word"), hash_of(text)});
    add_trait(field, hash_of(text));
  }

  const Knowledge& knowledge_;
  const std::vector<std::string>& texts_sent_;
  std::vector<Key> traits_;
  Portrait portrait_;
};

}  // namespace

Portrait portray(const engine::Entity& entity, const Knowledge& knowledge,
                 const std::vector<std::string>& texts_sent) {
  Painter painter(knowledge, texts_sent);
  // What a shared actor reads depends on the other sequences.
  if (entity.role == nullptr || (!entity.role->shared && entity.reader != nullptr)) {
    painter.paint(hash_of(entity.type), entity.value, 0, false);
  }
  return painter.finish();
}

int size_class(const Number& amount) {
  if (amount.sign() <= 0) return amount.sign() + 1;
  return static_cast<int>(std::min(amount.ceil().to_double(), 4.0)) + 1;
}

}  // namespace rook::search
