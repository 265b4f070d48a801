#include "trial/verdicts.h"

#include <fmt/format.h>

#include <algorithm>

#include "rook/engine/context.h"
#include "rook/model/load.h"
#include "rook/support/splitting.h"
#include "rook/survey/pattern.h"
#include "trial/recipes.h"

namespace rook::mapper::trial {
namespace {

using model::DraftAction;
using survey::Pattern;
using Reasons = std::map<std::string, std::string>;

// A body that no description vouches for may be malformed, and then a 500 is rook's own doing.
bool is_possible_finding(const Ledger& ledger, const DraftAction& action,
                         const Standing& standing) {
  if (standing.witness || !standing.refusal || !standing.refusal->failed()) return false;
  if (standing.refusal->status() == 501) return false;
  if (!standing.refusal->answered() && (!standing.crashed || ledger.rig.loss())) return false;
  const std::string& method = action.request.method;
  if (method == "GET" || method == "DELETE") return true;
  const openapi::Description* description = ledger.bench.description;
  const auto* operation = description ? description->find(method, action.request.target) : nullptr;
  if (operation == nullptr) return false;
  const auto is_blank = [](const openapi::Body& body) {
    return body.schema == nullptr || (body.schema->properties.empty() && !body.schema->items &&
                                      body.schema->alternatives.empty());
  };
  return !operation->body || !is_blank(*operation->body);
}

std::string why_never_accepted(Ledger& ledger, const Standing& standing) {
  if (!standing.obstacle.empty()) return standing.obstacle;
  if (standing.refusal) {
    const char* verdict = standing.was_accepted_once
                              ? "it was accepted only once, and then answered"
                              : "it was never accepted:";
    return fmt::format("{} {}", verdict, ledger.quote(*standing.refusal));
  }
  if (!standing.trouble.empty()) {
    return "it could not be tried: " + ledger.describe_trouble(standing.trouble);
  }
  if (standing.tries > 0) return "it could not be tried: the steps before it were refused";
  return ledger.rig.loss() ? "it was not tried, since the app was down"
                           : "it was not tried, since the trial's budget ran out";
}

// The first type that the action requires and cannot have.
std::optional<std::string> lacking_type(const DraftAction& action,
                                        const std::set<std::string>& types) {
  for (const model::DraftRequirement& requirement : action.requirements) {
    if (!types.contains(requirement.type)) return requirement.type;
  }
  return std::nullopt;
}

std::set<std::string> types_within_reach(Ledger& ledger) {
  std::set<std::string> types;
  for (const model::DraftRole& role : ledger.draft.roles) {
    types.insert(role.name);
  }
  const auto working = ledger.working_actions();
  for (std::size_t known = SIZE_MAX; std::exchange(known, types.size()) != types.size();) {
    for (const DraftAction* action : working) {
      if (lacking_type(*action, types)) continue;
      for (const model::DraftCapture& capture : action->captures) {
        types.insert(capture.type);
      }
    }
  }
  return types;
}

// Takes out the actions and readers under whose names the mistakes stand.
bool remove_culprits(model::Draft& draft, const SourceFile& file, const SourceError& error,
                     Reasons& reasons) {
  static const Pattern entry(R"re(^  ["']?([^\s#"'][^:"']*)["']?:)re");
  static const Pattern section(R"(^(\w+):)");
  const auto lines = lines_of(file.text);
  std::size_t removed = 0;
  for (const Diagnostic& mistake : error.diagnostics()) {
    std::string name;
    std::string part;
    auto index = std::min(static_cast<std::size_t>(mistake.position.line), lines.size());
    while (index-- > 0 && part.empty()) {
      if (name.empty()) name = entry.first(lines[index]).value_or("");
      part = section.first(lines[index]).value_or("");
    }
    const auto is_named = [&](const auto& item) { return item.name == name; };
    if (part == "state") removed += std::erase_if(draft.readers, is_named);
    if (part != "actions") continue;
    removed += std::erase_if(draft.actions, is_named);
    reasons.emplace(name, mistake.message);
  }
  return removed > 0;
}

// What needs a type goes with the last action that captures it.
void remove_orphans(model::Draft& draft, Reasons& reasons) {
  for (std::size_t count = 0; std::exchange(count, draft.actions.size()) != draft.actions.size();) {
    std::set<std::string> types;
    for (const model::DraftRole& role : draft.roles) {
      types.insert(role.name);
    }
    for (const DraftAction& action : draft.actions) {
      for (const model::DraftCapture& capture : action.captures) {
        types.insert(capture.type);
      }
    }
    std::erase_if(draft.readers, [&](const auto& reader) { return !types.contains(reader.name); });
    std::erase_if(draft.actions, [&](const DraftAction& action) {
      const auto type = lacking_type(action, types);
      if (type) reasons.emplace(action.name, fmt::format("no reply gives it a {}", *type));
      return type.has_value();
    });
  }
}

}  // namespace

Reasons judge_actions(Ledger& ledger) {
  const std::set<std::string> types = types_within_reach(ledger);
  Reasons reasons;
  for (DraftAction& action : ledger.draft.actions) {
    const Standing& standing = ledger.standing(action.name);
    if (standing.is_excused) continue;
    const std::string line = action.request.method + " " + action.request.target;
    if (const auto type = lacking_type(action, types)) {
      reasons[action.name] = fmt::format("it needs a {}, and nothing that works makes one", *type);
    } else if (is_possible_finding(ledger, action, standing)) {
      const std::string what = standing.crashed
                                   ? "crashed the app"
                                   : "only ever failed: " + ledger.quote(*standing.refusal);
      action.comment = fmt::format("In the trial it {}", what);
      ledger.note(fmt::format("This may be a bug: {} {}", line, what));
    } else if (!standing.works()) {
      reasons[action.name] = why_never_accepted(ledger, standing);
    } else if (!standing.failure.empty()) {
      ledger.note(fmt::format("This may be a bug: until rook changed what it sends, {} failed: {}",
                              line, standing.failure));
    }
    if (reasons.contains(action.name) && standing.refusal && !standing.refusal->answered()) {
      ledger.note(
          fmt::format("This may be a bug: for {}, {}.", line, ledger.quote(*standing.refusal)));
    }
  }
  return reasons;
}

Reasons make_loadable(model::Draft& draft) {
  Reasons reasons;
  while (true) {
    remove_orphans(draft, reasons);
    if (draft.actions.empty()) return reasons;
    const SourceFile file{"the proposed model", model::write_model(draft)};
    try {
      const model::Model model = model::parse_model(file);
      const engine::Context context(model, current_environment(), false);
      return reasons;
    } catch (const SourceError& error) {
      if (!remove_culprits(draft, file, error, reasons)) throw;
    }
  }
}

}  // namespace rook::mapper::trial
