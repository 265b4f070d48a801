#include "backends/cli.h"
#include "rook/value/fields.h"
#include "rook/value/json.h"

namespace rook::agent {
namespace {

Cost cost_of(const Value& result) {
  const Value usage = field(result, "usage");
  return {.input_tokens = count_in(usage, "input_tokens") +
                          count_in(usage, "cache_creation_input_tokens") +
                          count_in(usage, "cache_read_input_tokens"),
          .output_tokens = count_in(usage, "output_tokens"),
          .dollars = number_in(result, "total_cost_usd")};
}

class Claude : public Cli {
 public:
  explicit Claude(const Setup& setup) : Cli("claude", setup) {}

  std::string destination() const override { return "the service that Claude Code is set up for"; }

 private:
  Words arguments(const Prompt& prompt, const Scratch& /*scratch*/) const override {
    Words words = split_words("-p --output-format json --tools '' --strict-mcp-config");
    words.insert(words.end(), {"--json-schema", to_json(prompt.schema)});
    return words;
  }

  std::string read(const Output& output, const Scratch& /*scratch*/, Reply& reply) const override {
    const std::vector<Value> events = events_in(output.out);
    if (events.empty()) return output.exit_code == 0 ? "it printed no result" : "";
    const Value& result = events.back();
    const Value answer = field(result, "structured_output");
    reply.text = answer.is_null() ? text_in(result, "result") : to_json(answer);
    reply.cost = cost_of(result);
    // The subtype may say "success" all the same.
    if (field(result, "is_error") != Value(true)) return {};
    return reply.text.empty() ? "an error, " + text_in(result, "subtype") : reply.text;
  }
};

}  // namespace

std::unique_ptr<Backend> open_claude(const Setup& setup) {
  return std::make_unique<Claude>(setup);
}

}  // namespace rook::agent
