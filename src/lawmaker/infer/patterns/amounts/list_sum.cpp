#include "infer/patterns/amounts/list_sum.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "infer/text/vocabulary.h"

namespace rook::lawmaker::infer {

std::optional<Number> ListSum::in(const Value* entity) const {
  const Value* items = list->in(entity);
  if (items == nullptr || !items->is_list() || items->as_list().empty()) return std::nullopt;
  Number sum;
  for (const Value& item : items->as_list()) {
    Number product(1);
    for (const Field* factor : factors) {
      const auto number = factor->number_in(&item);
      if (!number) return std::nullopt;
      product = product * *number;
    }
    sum = sum + product;
  }
  return sum;
}

std::string ListSum::of(const std::string& entity) const {
  std::vector<std::string> product;
  for (const Field* factor : factors) {
    product.push_back(factor->of("each"));
  }
  if (product == std::vector<std::string>{"each"}) return fmt::format("sum({})", list->of(entity));
  return fmt::format("sum({}.map(each, {}))", list->of(entity), fmt::join(product, " * "));
}

std::vector<ListSum> sums_in(const Shape& shape) {
  std::vector<ListSum> sums;
  for (const Field& list : shape.fields) {
    for (const Field& first : list.items) {
      if (!first.is_quantity() || first.optional) continue;
      sums.push_back({&list, {&first}});
      for (const Field& second : list.items) {
        const bool counts = second.is_quantity() && !second.optional && &second != &first &&
                            second.words.has(vocabulary::goods);
        if (counts && first.words.has(vocabulary::money))
          sums.push_back({&list, {&first, &second}});
      }
    }
  }
  return sums;
}

}  // namespace rook::lawmaker::infer
