#include "names.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

namespace rook::report {
namespace {

bool is_plain_name(std::string_view id) {
  constexpr std::size_t longest = 100;
  const auto is_plain = [](unsigned char symbol) {
    return std::isalnum(symbol) != 0 || symbol == '_' || symbol == '-';
  };
  return !id.empty() && id.size() <= longest && std::ranges::all_of(id, is_plain);
}

std::uint32_t number_of(std::string_view id) {
  std::uint32_t number = 0;
  if (id.starts_with("cx_")) std::from_chars(id.data() + 3, id.data() + id.size(), number);
  return number;
}

}  // namespace

std::string_view to_string(pipeline::Problem::Kind kind) {
  constexpr std::array names{"other", "rule_error", "rule_unchecked", "never_accepted"};
  return names[static_cast<std::size_t>(kind)];
}

void give_distinct_ids(std::vector<pipeline::RuleOutcome>& rules) {
  std::vector<pipeline::Finding*> findings;
  std::uint64_t highest = 0;
  for (pipeline::RuleOutcome& rule : rules) {
    if (!rule.finding) continue;
    findings.push_back(&*rule.finding);
    highest = std::max<std::uint64_t>(highest, number_of(rule.finding->counterexample.id));
  }
  std::ranges::stable_partition(
      findings, [](const pipeline::Finding* finding) { return finding->file && !finding->is_new; });

  std::set<std::string> taken;
  for (pipeline::Finding* finding : findings) {
    std::string& id = finding->counterexample.id;
    if (is_plain_name(id) && taken.insert(id).second) continue;
    id = fmt::format("cx_{:03}", ++highest);
    if (finding->fix) finding->fix->cx_id = id;
  }
}

}  // namespace rook::report
