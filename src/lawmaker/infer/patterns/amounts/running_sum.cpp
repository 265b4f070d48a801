#include "infer/patterns/amounts/running_sum.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace rook::lawmaker::infer {
namespace {

constexpr std::size_t fewest_sum_samples = 5;

std::optional<Number> sum_in(const Value& all, const RunningSum& sum) {
  Number total;
  for (const Value& holder : all.find(sum.holder->type)->as_list()) {
    const auto number = sum.total->number_in(&holder);
    if (!number) return std::nullopt;
    total = total + *number;
  }
  return total;
}

bool is_borne_out(const RunningSum& sum, const Shape& child, const Knowledge& knowledge) {
  std::size_t samples = 0;
  std::set<Number> shares;
  // While a child's amount is always 1, a sum of them looks like a count.
  std::vector<const Field*> always_one = child.quantities();
  for (const Behaviour& maker : knowledge.behaviours) {
    if (!maker.creates(&child)) continue;
    for (const Attempt& attempt : maker.accepted) {
      const std::string* made = model::lookup(attempt.call().captures, child.type);
      const auto share = sum.share_of(made != nullptr ? attempt.moment->after(*made) : nullptr);
      const auto change = sum.change_in(attempt);
      if (!share || !change) continue;
      if (*share != *change) return false;
      ++samples;
      shares.insert(*share);
      std::erase_if(always_one, [&](const Field* amount) {
        return made == nullptr || amount->number_in(attempt.moment->after(*made)) != Number(1);
      });
    }
  }
  return samples >= fewest_sum_samples &&
         (sum.amount == nullptr ? always_one.empty() : shares.size() > 1);
}

std::optional<RunningSum> explain(const Shape& holder, const Field* total, const Shape& child,
                                  const Knowledge& knowledge) {
  std::vector<const Field*> amounts = child.quantities();
  std::erase_if(amounts, [](const Field* amount) { return amount->optional; });
  amounts.push_back(nullptr);
  for (const Field* amount : amounts) {
    for (const int sign : {1, -1}) {
      const RunningSum sum{&holder, total, amount, sign};
      if (is_borne_out(sum, child, knowledge)) return sum;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Number> RunningSum::share_of(const Value* child) const {
  const auto number = amount != nullptr ? amount->number_in(child) : Number(1);
  return number ? std::optional(*number * sign) : std::nullopt;
}

std::optional<Number> RunningSum::change_in(const Attempt& attempt) const {
  if (attempt.moment->lacks_before || !attempt.moment->is_ordinary()) return std::nullopt;
  const auto then = sum_in(attempt.moment->all_before, *this);
  const auto now = sum_in(attempt.moment->all, *this);
  return then && now ? std::optional(*now - *then) : std::nullopt;
}

std::string RunningSum::change() const {
  const std::string each = holder->variable();
  return fmt::format("sum(all.{0}.map({1}, {2})) - sum(before.all.{0}.map({1}, {2}))", holder->type,
                     each, total->of(each));
}

std::vector<RunningSum> running_sums_of(const Shape& child, const Knowledge& knowledge) {
  std::vector<RunningSum> sums;
  for (const Shape& holder : knowledge.shapes) {
    for (const Field* total : holder.quantities()) {
      const auto moves_it = [&](const Behaviour& maker) {
        return maker.creates(&child) && maker.changes(total);
      };
      if (&holder == &child || total->optional) continue;
      if (std::ranges::none_of(knowledge.behaviours, moves_it)) continue;
      if (const auto sum = explain(holder, total, child, knowledge)) sums.push_back(*sum);
    }
  }
  return sums;
}

}  // namespace rook::lawmaker::infer
