#include "learning/portrait.h"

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

// Money is often sent as text. With an exponent it is far more likely a hexadecimal code.
std::optional<Number> as_amount(const std::string& text) {
  return text.find_first_of("eE") == std::string::npos ? Number::parse(text) : std::nullopt;
}

struct Spot {
  Key field = 0;
  int depth = 0;
  bool is_id = false;
  bool is_watched = false;
  bool is_in_list = false;
};

Key sum_of_distinct(std::vector<Key> keys) {
  std::ranges::sort(keys);
  return std::accumulate(keys.begin(), std::unique(keys.begin(), keys.end()), Key{0});
}

// It adds hashes up, so that the order of keys and of a list's items does not matter.
class Painter {
 public:
  Painter(const Knowledge& knowledge, const std::vector<std::string>& texts_sent)
      : knowledge_(knowledge), texts_sent_(texts_sent) {}

  void paint(const Spot& spot, const Value& value) {
    if (value.is_map()) {
      paint_map(spot, value.as_map());
    } else if (value.is_list()) {
      paint_list(spot, value.as_list());
    } else if (value.is_null()) {
      add_status(spot, 0);
    } else if (value.is_bool()) {
      add_status(spot, value.as_bool() ? 1 : 2);
    } else if (spot.is_id || engine::looks_like_time(value)) {
      return;
    } else if (value.is_number()) {
      paint_number(spot, value.as_number(), spot.is_watched ? 2 : 1);
    } else if (const auto number = as_amount(value.as_text())) {
      paint_number(spot, *number, 1);
    } else {
      paint_text(spot, value.as_text());
    }
  }

  Portrait finish() {
    portrait_.shape += portrait_.mode + sum_of_distinct(std::move(in_lists_));
    portrait_.watched_shape = sum_of_distinct(std::move(watched_));
    std::ranges::sort(portrait_.quantities, [](const Quantity& left, const Quantity& right) {
      return std::tie(left.field, left.amount) < std::tie(right.field, right.amount);
    });
    return std::move(portrait_);
  }

 private:
  void add_exact(const Spot& spot, Key value) {
    portrait_.exact += hash_of(spot.field, value);
    if (spot.is_watched) portrait_.watched_exact += hash_of(spot.field, value);
  }

  void add_fact(const Spot& spot, Key value) {
    const Key fact = hash_of(spot.field, value);
    if (spot.is_watched) watched_.push_back(fact);
    if (spot.is_in_list) {
      in_lists_.push_back(fact);
    } else {
      portrait_.facts.push_back(fact);
      portrait_.mode += fact;
    }
  }

  void add_status(const Spot& spot, Key value) {
    add_exact(spot, value);
    add_fact(spot, value);
    if (!spot.is_in_list) portrait_.status += hash_of(spot.field, value);
  }

  void paint_map(const Spot& spot, const Value::Map& entries) {
    if (spot.depth == deepest || entries.size() > most_fields) return;
    for (const auto& [name, value] : entries) {
      if (name == "_name" || name == "_owner") continue;
      // Keys with digits are often ids, and so are all treated as one.
      const bool is_data = spot.depth > 0 && has_digit(name);
      const Key key = is_data ? 0 : hash_of(name);
      paint({.field = hash_of(spot.field, key),
             .depth = spot.depth + 1,
             .is_id = names_an_id(name),
             .is_watched = is_data ? spot.is_watched : knowledge_.watches_field(key),
             .is_in_list = spot.is_in_list || is_data},
            value);
    }
  }

  void paint_list(Spot spot, const Value::List& items) {
    spot.field = hash_of(spot.field, "size");
    paint_number(spot, static_cast<std::int64_t>(items.size()), spot.is_watched ? 2 : 1);
    if (spot.depth == deepest || items.size() > most_items) return;
    spot.field = hash_of(spot.field, "items");
    spot.is_in_list = true;
    ++spot.depth;
    for (const Value& item : items) {
      paint(spot, item);
    }
  }

  // Amounts from `many` up are the same fact.
  void paint_number(const Spot& spot, const Number& amount, int many) {
    const Trust trust = knowledge_.trust(spot.field);
    if (trust == Trust::noise) return;
    const Key exact = std::bit_cast<Key>(amount.to_double());
    add_fact(spot, static_cast<Key>(amount >= many ? many : amount.sign()));
    if (trust == Trust::unknown) {
      add_exact(spot, static_cast<Key>(amount.sign()));
      if (amount.sign() != 0) portrait_.untested.push_back({spot.field, hash_of(exact)});
      return;
    }
    add_exact(spot, exact);
    if (amount == 1) portrait_.shape += spot.field;
    portrait_.quantities.push_back({spot.field, amount, spot.is_watched});
  }

  void paint_text(const Spot& spot, const std::string& text) {
    if (std::ranges::count(texts_sent_, text) > 0) {
      add_exact(spot, hash_of(text));
      return;
    }
    const Key field = hash_of(spot.field, "word");
    if (text.size() > longest_word || has_digit(text) || knowledge_.trust(field) == Trust::noise) {
      return;
    }
    portrait_.words.push_back({field, hash_of(text)});
    add_status(spot, hash_of(text));
  }

  const Knowledge& knowledge_;
  const std::vector<std::string>& texts_sent_;
  std::vector<Key> in_lists_;
  std::vector<Key> watched_;
  Portrait portrait_;
};

}  // namespace

Portrait portray(const engine::Entity& entity, const Knowledge& knowledge,
                 const std::vector<std::string>& texts_sent) {
  Painter painter(knowledge, texts_sent);
  // What a shared actor reads depends on the other sequences.
  if (entity.role == nullptr || (!entity.role->shared && entity.reader != nullptr)) {
    painter.paint({.field = hash_of(entity.type)}, entity.value);
  }
  return painter.finish();
}

}  // namespace rook::search
