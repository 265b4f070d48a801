#include "trial/listings.h"

#include <fmt/format.h>

#include <algorithm>

#include "description/params.h"
#include "trial/actions.h"
#include "trial/recipes.h"
#include "trial/replies.h"

namespace rook::mapper::trial {
namespace {

using model::DraftAction;

// What another sequence made must never be taken for this actor's.
bool is_private(Ledger& ledger, const DraftAction& list, Script script, const std::string& type) {
  script.back().actor = peer_of(ledger, script.back().actor);
  if (!script.back().actor) return false;
  const auto answer = send_version(ledger, list, script, true);
  return answer && !locate_list(*answer, type);
}

bool capture_from(Ledger& ledger, DraftAction& list, const DraftAction& maker,
                  model::DraftCapture capture) {
  const Script& making = *ledger.standing(maker.name).witness;
  const auto script = lead_up_to(ledger, list, making, {.actor = making.back().actor});
  const auto answer = script ? send_version(ledger, list, *script, true) : std::nullopt;
  const auto found = answer ? locate_list(*answer, capture.type) : std::nullopt;
  if (!found || !is_private(ledger, list, *script, capture.type)) return false;

  auto& [key, expression] = capture.fields.front();
  const auto places = locate_field({.body = found->first_item}, capture.type, key);
  if (places.empty()) return false;
  expression = fmt::format("{0}[params.pick % size({0})]{1}", found->expression,
                           places.front().substr(std::string_view("response.body").size()));

  const DraftAction original = list;
  list.params.push_back(integer_param("pick", 0, 4));
  list.request.ok = fmt::format("response.ok && size({}) > 0", found->expression);
  list.captures = {capture};
  list.weight = 1;
  list.comment =
      fmt::format("The reply to {} has no {}, so it is taken from here.", maker.name, key);
  adopt(ledger, *lead_up_to(ledger, list, making, script->back()), *answer);
  if (!ledger.recipes.contains(capture.type)) list = original;
  return ledger.recipes.contains(capture.type);
}

}  // namespace

bool capture_from_lists(Ledger& ledger, const std::vector<DraftAction>& as_mapped) {
  bool found = false;
  for (const DraftAction& mapped : as_mapped) {
    if (mapped.captures.empty() || mapped.captures.front().fields.empty()) continue;
    const model::DraftCapture& capture = mapped.captures.front();
    if (ledger.recipes.contains(capture.type) || !ledger.standing(mapped.name).works()) continue;
    const DraftAction& maker = ledger.action(mapped.name);
    for (DraftAction* list : ledger.working_actions()) {
      const bool is_its_list = list->request.method == "GET" && list->captures.empty() &&
                               list->request.target == maker.request.target;
      if (is_its_list && capture_from(ledger, *list, maker, capture)) found = true;
    }
  }
  return found;
}

}  // namespace rook::mapper::trial
