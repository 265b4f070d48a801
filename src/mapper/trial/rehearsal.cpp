#include <algorithm>

#include "trial/budget.h"
#include "trial/readers.h"
#include "trial/stages.h"
#include "trial/walk.h"

namespace rook::mapper::trial {
namespace {

using model::DraftAction;
using model::DraftReader;

std::size_t count_gone(const Run& run, const std::string& type) {
  return static_cast<std::size_t>(std::ranges::count_if(
      run.entities, [&](const auto& entity) { return entity.type == type && entity.gone; }));
}

// What an action hides from its owner, as archiving may, is not gone if another role still sees it.
void see_through_hiding(Ledger& ledger, const Script& witness, const Run& run) {
  for (DraftReader& reader : ledger.draft.readers) {
    if (count_gone(run, reader.name) == 0 || !reader.role.empty()) continue;
    for (const model::DraftRole& role : ledger.draft.roles) {
      if (!role.shared || !ledger.mended_readers.insert(reader.name).second) continue;
      DraftReader version = reader;
      version.role = role.name;
      const Run seen = ledger.run(witness, {.readers = {version}});
      if (seen.accepted(witness) && count_gone(seen, reader.name) == 0) reader = version;
    }
  }
}

// Sequences run side by side, so a freed id may go to another's entity, which its reader is then
// refused.
void look_for_reused_id(Ledger& ledger, const DraftAction& deletion, const Script& witness) {
  if (deletion.requirements.empty()) return;
  const model::DraftRequirement& deleted = deletion.requirements.back();
  const model::Call* maker = maker_of(witness, *model::lookup(witness.back().refs, deleted.name));
  if (maker == nullptr) return;
  const Script script = followed_by(witness, *maker);
  const Run run = ledger.run(script);
  if (!run.accepted(script)) return;

  const auto is_twin = [&](const engine::Entity& entity) {
    return entity.type == deleted.type && entity.captured == run.entities.back().captured;
  };
  const auto reader = std::ranges::find(ledger.draft.readers, deleted.type, &DraftReader::name);
  const auto is_from_reply = [&](const model::DraftCapture& capture) {
    return capture.type == deleted.type && !capture.fields.empty() &&
           capture.fields.front().second.find("response") != std::string::npos;
  };
  if (std::ranges::count_if(run.entities, is_twin) < 2 ||
      std::ranges::none_of(ledger.action(maker->action).captures, is_from_reply)) {
    return;
  }
  ledger.note("The app gives the ids of what was deleted to new things.");
  if (reader == ledger.draft.readers.end() || reader->request.ok.find("403") != std::string::npos) {
    return;
  }
  take_as_gone(*reader, 403);
  reader->comment = "The app reuses ids, so one that was deleted may now be someone else's.";
}

}  // namespace

void rehearse(Ledger& ledger) {
  constexpr std::size_t most_walks = 24;
  constexpr int most_mendings = 3;

  Random random(1);
  std::vector<const DraftAction*> changes;
  for (const DraftAction* action : ledger.working_actions()) {
    if (action->request.method == "GET") continue;
    if (!ledger.rig.has_budget(budget::for_rehearsal)) return;
    changes.push_back(action);
    const Script witness = *ledger.standing(action->name).witness;
    const WalkPlan plan{.opening = witness, .moves = {action}, .length = 1};
    Run run = walk(ledger, plan, random);
    // The first reader that fails hides the others.
    for (int again = 0; again < most_mendings && run.stop && !run.last.failed(); ++again) {
      run = walk(ledger, plan, random);
    }
    if (action->request.method == "DELETE") {
      look_for_reused_id(ledger, *action, witness);
    } else {
      see_through_hiding(ledger, witness, run);
    }
  }
  for (std::size_t count = 0; count < std::min(most_walks, 2 * changes.size()); ++count) {
    if (!ledger.rig.has_budget(budget::for_rehearsal)) return;
    const DraftAction& start = *changes[count % changes.size()];
    const Standing& standing = ledger.standing(start.name);
    if (!standing.works()) continue;
    walk(ledger, {.opening = *standing.witness, .moves = neighbours_of(ledger, start)}, random);
  }
}

}  // namespace rook::mapper::trial
