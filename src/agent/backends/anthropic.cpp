#include <utility>

#include "backends/api.h"
#include "backends/complaint.h"
#include "rook/value/fields.h"
#include "schema/schema.h"

namespace rook::agent {
namespace {

class Anthropic : public Api {
 public:
  explicit Anthropic(const Setup& setup)
      : Api({"ANTHROPIC", "https://api.anthropic.com", "claude-sonnet-4-5"}, setup) {}

 private:
  std::string path(const std::string& base) const override {
    return base.ends_with("/v1") ? "/messages" : "/v1/messages";
  }

  http::Headers headers() const override {
    http::Headers headers{{"anthropic-version", "2023-06-01"}};
    if (!api_key().empty()) headers.emplace_back("x-api-key", api_key());
    return headers;
  }

  Value body(const Prompt& prompt) const override {
    const Value message = Value::Map{{"role", "user"}, {"content", prompt.text}};
    Value::Map body{
        {"model", model()}, {"max_tokens", answer_tokens()}, {"messages", Value::List{message}}};
    const std::optional<Value> schema = strict_schema(prompt.schema, Strictness::anthropic);
    if (schema && sends_schema_) {
      const Value format = Value::Map{{"type", "json_schema"}, {"schema", *schema}};
      body.emplace_back("output_config", Value::Map{{"format", format}});
    }
    return body;
  }

  Reply read(const Value& body) const override {
    if (!field(body, "content").is_list()) {
      return {.trouble = Trouble::failed, .reason = "sent something that is no message"};
    }
    const Value usage = field(body, "usage");
    Reply reply{.cost = {.input_tokens = count_in(usage, "input_tokens"),
                         .output_tokens = count_in(usage, "output_tokens")}};
    for (const Value& block : list_in(body, "content")) {
      if (text_in(block, "type") == "text") reply.text += text_in(block, "text");
    }
    const std::string ending = text_in(body, "stop_reason");
    if (ending == "max_tokens" || ending == "model_context_window_exceeded") {
      reply.trouble = Trouble::cut_off;
    }
    if (ending == "refusal") {
      reply.trouble = Trouble::failed;
      reply.reason = "refused to answer";
    }
    return reply;
  }

  bool reword(const std::string& rejection) override {
    return mentions(rejection, {"output_config", "output format", "schema", "grammar"}) &&
           std::exchange(sends_schema_, false);
  }

  bool sends_schema_ = true;
};

}  // namespace

std::unique_ptr<Backend> open_anthropic(const Setup& setup) {
  return std::make_unique<Anthropic>(setup);
}

}  // namespace rook::agent
