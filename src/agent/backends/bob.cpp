#include <fmt/format.h>

#include "backends/cli.h"
#include "backends/complaint.h"
#include "rook/support/environment.h"
#include "rook/support/error.h"
#include "rook/value/fields.h"
#include "rook/value/json.h"

namespace rook::agent {
namespace {

// Bob approves every tool that is not disabled, in every mode.
constexpr const char* tool_groups = "read,edit,execute,browser,mcp,skill,todo,subagent,mode";
constexpr const char* usual_max_cost = "2";

class Bob : public Cli {
 public:
  explicit Bob(const Setup& setup) : Cli("bob", setup), settings_(setup.settings) {
    // Two different keys are fatal to Bob.
    if (!variable_or("BOB_API_KEY").empty()) program().unset("BOBSHELL_API_KEY");
    refuse_namesake(setup);
  }

  std::string destination() const override { return "IBM, through Bob Shell"; }

 private:
  static void refuse_namesake(Setup setup) {
    setup.limits.timeout = std::chrono::seconds(20);
    const Program bob("bob", setup);
    const Output help = bob.run(bob.scratch(), {"run", "--help"}, "", [](auto&, auto&) {});
    if (mentions(help.reply.received, {"--disable-tool-groups"})) return;
    throw Error(fmt::format("{} is not IBM Bob Shell 2 or later", bob.path().string()),
                "Its `run --help` lacks --disable-tool-groups, which rook needs.");
  }

  Words arguments(const Prompt& /*prompt*/, const Scratch& scratch) const override {
    Words words = split_words("run --format json --mode ask --max-turns 3");
    words.insert(words.end(), {"--workspace", scratch.workspace()});
    words.insert(words.end(),
                 {"--max-cost", settings_.max_cost.empty() ? usual_max_cost : settings_.max_cost});
    words.insert(words.end(), {"--disable-mcp", "--disable-subagents"});
    words.insert(words.end(), {"--disable-tool-groups", tool_groups});
    if (!settings_.team_id.empty()) words.insert(words.end(), {"--team-id", settings_.team_id});
    if (settings_.accept_license) words.emplace_back("--accept-license");
    return words;
  }

  std::string read(const Output& output, const Scratch& /*scratch*/, Reply& reply) const override {
    if (output.exit_code != 0 && !settings_.accept_license && mentions(output.err, {"licens"})) {
      return "IBM's licence has not been accepted. Accept it by running `bob` yourself, or write "
             "`bob: {accept_license: true}` in rook's config.yaml";
    }
    const std::vector<Value> events = events_in(output.out);
    const Value result = last_event(events, "result");
    const Value stats = field(result, "stats");
    reply.text = text_in(result, "last_message");
    reply.cost = {.input_tokens = count_in(stats, "input_tokens"),
                  .output_tokens = count_in(stats, "output_tokens"),
                  .bobcoins = number_in(stats, "session_costs")};

    if (count_in(stats, "tool_calls") > 0) {
      reply.trouble = Trouble::unusable;
      return "it used tools, although rook disabled them all";
    }
    if (const Value error = last_event(events, "error"); !error.is_null()) {
      return error_message(error).empty() ? to_json(error) : error_message(error);
    }
    if (output.exit_code != 0 || text_in(result, "status") == "success") return {};
    return reply.text.empty() ? "it reported no success" : reply.text;
  }

  Settings settings_;
};

}  // namespace

std::unique_ptr<Backend> open_bob(const Setup& setup) {
  return std::make_unique<Bob>(setup);
}

}  // namespace rook::agent
