#include <fmt/format.h>

#include <algorithm>

#include "description/words.h"
#include "rook/value/json.h"
#include "trial/budget.h"
#include "trial/replies.h"
#include "trial/stages.h"

// Whatever it is called, an actor's own page is one on which a step moves a number for that actor,
// and not for another.
namespace rook::mapper::trial {
namespace {

constexpr std::size_t most_pages_tried = 8;
constexpr std::size_t most_changes_tried = 12;

using Amounts = std::map<std::string, Number>;

void add_amounts(const Value& value, const std::string& path, Amounts& amounts) {
  if (!value.is_map()) return;
  // Beside a list, a `total` or `count` only tells how long that is.
  const auto counts_a_list = [&](const std::string& name, const Number& number) {
    return mentions(name, "total count size length page") &&
           std::ranges::any_of(value.as_map(), [&](const auto& other) {
             return other.second.is_list() && Number(std::ssize(other.second.as_list())) == number;
           });
  };
  for (const auto& [name, member] : value.as_map()) {
    const std::string place = fmt::format("{}.{}", path, name);
    add_amounts(member, place, amounts);
    const auto number =
        Number::parse(member.is_map() || member.is_list() ? "" : to_plain_text(member));
    if (number && !counts_a_list(name, *number)) amounts.emplace(place, *number);
  }
}

Amounts amounts_on(const Answer& page) {
  Amounts amounts;
  add_amounts(page.body, "", amounts);
  return amounts;
}

std::vector<Script> changes_for(Ledger& ledger, const model::DraftRole& role) {
  std::vector<Script> changes;
  for (const model::DraftAction* action : ledger.working_actions()) {
    const bool involves_it =
        std::ranges::count(action->roles, role.name) > 0 ||
        std::ranges::count(action->requirements, role.name, &model::DraftRequirement::type) > 0;
    if (involves_it && action->request.method != "GET")
      changes.push_back(*ledger.standing(action->name).witness);
  }
  const auto sends_no_number = [](const Script& script) {
    return std::ranges::none_of(script.back().params,
                                [](const auto& param) { return param.second.is_number(); });
  };
  std::ranges::stable_sort(changes, {}, sends_no_number);
  changes.resize(std::min(changes.size(), most_changes_tried));
  return changes;
}

// The page as the actor whose amounts moved saw it; empty if no change moves only one's.
std::optional<Answer> as_own_page(Ledger& ledger, const model::DraftAction& page,
                                  const model::DraftRole& role) {
  const Script looks{{.action = page.name, .actor = actor_name(role, 0)},
                     {.action = page.name, .actor = actor_name(role, 1)}};
  for (const Script& change : changes_for(ledger, role)) {
    Script script = looks;
    script.insert(script.end(), change.begin(), change.end());
    script.insert(script.end(), looks.begin(), looks.end());
    if (!ledger.rig.has_budget(budget::for_rehearsal)) break;
    const Run run = ledger.run(script, {.fresh_actors = true});
    if (!run.accepted(script)) continue;
    const auto later = std::span(run.answers).last(2);
    if (amounts_on(later[0]).empty() && amounts_on(later[1]).empty()) break;
    const bool first_moved = amounts_on(run.answers[0]) != amounts_on(later[0]);
    const bool second_moved = amounts_on(run.answers[1]) != amounts_on(later[1]);
    if (first_moved != second_moved) return later[first_moved ? 0 : 1];
  }
  return std::nullopt;
}

std::vector<const model::DraftAction*> pages_for(Ledger& ledger, const model::DraftRole& role) {
  std::vector<const model::DraftAction*> pages;
  for (const model::DraftAction* action : ledger.working_actions()) {
    const bool is_plain = action->request.method == "GET" && action->requirements.empty() &&
                          action->params.empty() && action->captures.empty() &&
                          action->request.target.find('{') == std::string::npos;
    if (is_plain && std::ranges::count(action->roles, role.name) > 0) pages.push_back(action);
  }
  std::ranges::stable_sort(pages, {},
                           [](const auto* page) { return is_plural(page->request.target); });
  pages.resize(std::min(pages.size(), most_pages_tried));
  return pages;
}

// Whether the role's reader shows an amount already.
bool is_read_well(Ledger& ledger, const model::DraftRole& role, const model::DraftAction& page) {
  if (!ledger.proven_readers.contains(role.name)) return false;
  const Script look{{.action = page.name, .actor = actor_name(role, 0)}};
  const Run run = ledger.run(look, {.readers = ledger.working_readers(), .fresh_actors = true});
  Amounts amounts;
  for (const engine::Entity& entity : run.entities) {
    add_amounts(entity.reading, "", amounts);
  }
  return run.stop || std::ranges::any_of(amounts, [](const auto& amount) {
           return !mentions(amount.first, "id at version");
         });
}

// Under the page's name, since its `id` would else be laid over the actor's.
model::DraftReader reader_of_page(const model::DraftAction& page, const Answer& shown,
                                  const std::string& role) {
  const std::string place = locate_entity(shown, role, Value::Map{});
  const Words words = words_of(page.request.target);
  const std::string name = Names().claim(words.empty() ? "page" : words.back());
  return {.name = role,
          .request = page.request,
          .fields = {{name, place.empty() ? "response.body" : place}}};
}

}  // namespace

void find_own_pages(Ledger& ledger) {
  for (const model::DraftRole& role : ledger.draft.roles) {
    const auto pages = pages_for(ledger, role);
    if (role.shared || role.count < 2 || pages.empty() ||
        is_read_well(ledger, role, *pages.front()))
      continue;
    for (const model::DraftAction* page : pages) {
      const auto shown = as_own_page(ledger, *page, role);
      if (!shown) continue;
      std::erase_if(ledger.draft.readers,
                    [&](const auto& reader) { return reader.name == role.name; });
      ledger.draft.readers.push_back(reader_of_page(*page, *shown, role.name));
      ledger.proven_readers.insert(role.name);
      ledger.reader_faults.erase(role.name);
      break;
    }
  }
}

}  // namespace rook::mapper::trial
