#include "backends/cli.h"

#include "backends/complaint.h"
#include "rook/support/text.h"
#include "rook/value/fields.h"
#include "rook/value/json.h"
#include "schema/schema.h"

namespace rook::agent {
namespace {

// These programs paste in the file that `@path` names, tools or not, and share no way to escape it.
// So an at sign travels as its full-width twin.
constexpr std::string_view at_sign = "@";
constexpr std::string_view twin = "\uFF20";

}  // namespace

Reply Cli::send(const Prompt& prompt, const Announce& announce) {
  const Scratch scratch = program_.scratch();
  Words words = arguments(prompt, scratch);
  // After the subcommand, if there is one.
  if (!model_.empty()) words.insert(words.begin() + 1, {"--model", model_});
  const Output output =
      program_.run(scratch, words, replace_all(prompt.text, at_sign, twin), announce);
  Reply reply = output.reply;
  if (reply.trouble != Trouble::none) return reply;

  const std::string complaint = read(output, scratch, reply);
  for (const std::string_view spelling : {twin, {"\\uff20"}, {"\\uFF20"}}) {
    reply.text = replace_all(reply.text, spelling, at_sign);
  }
  if (complaint.empty() && output.exit_code == 0) return reply;
  reply.reason = complaint.empty() ? describe_exit(output) : "failed: " + complaint;
  if (reply.trouble == Trouble::none) reply.trouble = trouble_in(reply.reason);
  return reply;
}

std::vector<Value> events_in(const std::string& output) {
  const std::optional<Value> whole = try_parse_json(output);
  return whole && whole->is_list() ? whole->as_list() : find_objects(output);
}

Value last_event(const std::vector<Value>& events, std::string_view type) {
  Value last;
  for (const Value& event : events) {
    if (text_in(event, "type") == type) last = event;
  }
  return last;
}

}  // namespace rook::agent
