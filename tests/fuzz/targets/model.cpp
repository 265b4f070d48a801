#include "rook/model/draft.h"
#include "rook/model/load.h"
#include "source_text.h"

namespace rook::fuzz {
namespace {

model::Model load_any(const SourceFile& file) {
  return model::parse_model(file, model::Actions::optional);
}

void check_added_rule(const model::Model& before) {
  const model::DraftRule rule{.id = "added",
                              .text = "It holds.",
                              .kind = model::RuleKind::step,
                              .scope = {"any"},
                              .check = "response.status != 418"};
  if (before.find_rule(rule.id) != nullptr) return;
  std::string text;
  try {
    text = model::add_to_model(before.source, {.rules = {rule}});
  } catch (const Error&) {
    return;  // Its layout has no place for a rule.
  }
  const model::Model after = load_any({"rook.yaml", text});
  require(after.find_rule(rule.id) != nullptr, "an added rule is there");
  require(after.rules.size() == before.rules.size() + 1 &&
              after.actions.size() == before.actions.size(),
          "adding a rule loses nothing");
}

}  // namespace

void try_model(std::string_view input) {
  const auto file = try_decode("rook.yaml", input);
  const auto loaded = file ? try_parse(*file, load_any) : std::nullopt;
  if (!loaded) return;
  require(load_any({file->name, "# A comment.\n" + file->text}).hash == loaded->hash,
          "a comment changes no model");
  check_added_rule(*loaded);
}

}  // namespace rook::fuzz
