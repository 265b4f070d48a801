#include "backends/cli.h"
#include "backends/complaint.h"
#include "rook/support/files.h"
#include "rook/value/fields.h"
#include "rook/value/json.h"
#include "schema/schema.h"

namespace rook::agent {
namespace {

class Codex : public Cli {
 public:
  explicit Codex(const Setup& setup) : Cli("codex", setup) {}

  std::string destination() const override { return "the service that Codex is set up for"; }

 private:
  Words arguments(const Prompt& prompt, const Scratch& scratch) const override {
    // A read-only sandbox alone would still let commands read any file.
    Words words = split_words(
        "exec --sandbox read-only --skip-git-repo-check --ephemeral --json "
        "-c features.shell_tool=false -c web_search=disabled");
    if (const auto schema = strict_schema(prompt.schema, Strictness::openai)) {
      write_file(scratch.file("schema.json"), to_json(*schema));
      words.insert(words.end(), {"--output-schema", scratch.file("schema.json")});
    }
    words.insert(words.end(), {"--output-last-message", scratch.file("answer"), "-"});
    return words;
  }

  std::string read(const Output& output, const Scratch& scratch, Reply& reply) const override {
    const std::vector<Value> events = events_in(output.out);
    const Value usage = field(last_event(events, "turn.completed"), "usage");
    reply.cost = {.input_tokens = count_in(usage, "input_tokens"),
                  .output_tokens = count_in(usage, "output_tokens")};
    if (std::filesystem::is_regular_file(scratch.file("answer"))) {
      reply.text = read_file(scratch.file("answer"));
      reply.received += "\n--- last message ---\n" + reply.text;
    }

    for (const Value& event : events) {
      const std::string item = text_in(field(event, "item"), "type");
      if (!mentions(item, {"command_execution", "file_change", "tool_call", "web_search"}))
        continue;
      reply.trouble = Trouble::unusable;
      return "it used a tool (" + item + "), and rook's agents get none";
    }
    const Value failure = last_event(events, "turn.failed");
    if (failure.is_null()) return {};
    return error_message(failure).empty() ? to_json(failure) : error_message(failure);
  }
};

}  // namespace

std::unique_ptr<Backend> open_codex(const Setup& setup) {
  return std::make_unique<Codex>(setup);
}

}  // namespace rook::agent
