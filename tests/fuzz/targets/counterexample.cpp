#include "rook/evidence/counterexample.h"

#include "rook/model/load.h"
#include "source_text.h"

namespace rook::fuzz {
namespace {

void check_round_trip(const SourceFile& file, const model::Model* model) {
  const auto parse = [&](const SourceFile& source) {
    return evidence::parse_counterexample(source, model);
  };
  const auto parsed = try_parse(file, parse);
  if (!parsed) return;
  require(parsed->violated_at_step < parsed->steps.size(), "the rule broke at one of the steps");
  require(parsed->replays_to_be_sure() > 0, "it takes a replay to be sure");
  const std::string saved = evidence::serialise(*parsed);
  require(evidence::serialise(parse({file.name, saved})) == saved,
          "a saved counterexample reads back the same");
}

}  // namespace

void try_counterexample(std::string_view input) {
  static const model::Model library =
      model::load_model(ROOK_SOURCE_DIR "/tests/fuzz/inputs/model/library.yaml");
  const auto file = try_decode("cx_001.json", input);
  if (!file) return;
  check_round_trip(*file, nullptr);
  check_round_trip(*file, &library);
}

}  // namespace rook::fuzz
