#include "backends/cli.h"
#include "backends/complaint.h"
#include "rook/support/files.h"
#include "rook/value/fields.h"
#include "rook/value/json.h"

namespace rook::agent {
namespace {

constexpr std::string_view no_tools =
#include "embedded/gemini-policy.toml.inc"
    ;

bool needs_the_user(int exit_code) {
  constexpr int not_signed_in = 41;
  constexpr int untrusted_folder = 55;
  return exit_code == not_signed_in || exit_code == untrusted_folder;
}

class Gemini : public Cli {
 public:
  explicit Gemini(const Setup& setup) : Cli("gemini", setup) {}

  std::string destination() const override { return "Google, through Gemini CLI"; }

 private:
  Words arguments(const Prompt& /*prompt*/, const Scratch& scratch) const override {
    write_file(scratch.file("policy.toml"), no_tools);
    Words words = split_words("--skip-trust --output-format json");
    words.insert(words.end(), {"--policy", scratch.file("policy.toml")});
    words.insert(words.end(), {"-p", "Reply with the JSON object now."});
    return words;
  }

  std::string read(const Output& output, const Scratch& /*scratch*/, Reply& reply) const override {
    if (needs_the_user(output.exit_code)) reply.trouble = Trouble::unusable;
    const std::vector<Value> events = events_in(output.out);
    if (events.empty()) return output.exit_code == 0 ? "it printed no result" : "";
    const Value& result = events.back();
    reply.text = text_in(result, "response");
    for (const auto& [model, stats] : map_in(field(result, "stats"), "models")) {
      reply.cost.input_tokens += count_in(field(stats, "tokens"), "prompt");
      reply.cost.output_tokens += count_in(field(stats, "tokens"), "candidates");
    }
    if (field(result, "error").is_null()) return {};
    return error_message(result).empty() ? to_json(field(result, "error")) : error_message(result);
  }
};

}  // namespace

std::unique_ptr<Backend> open_gemini(const Setup& setup) {
  return std::make_unique<Gemini>(setup);
}

}  // namespace rook::agent
