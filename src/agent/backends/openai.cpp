#include <utility>

#include "backends/api.h"
#include "backends/complaint.h"
#include "rook/value/fields.h"
#include "schema/schema.h"

namespace rook::agent {
namespace {

Value response_format(const Prompt& prompt) {
  const std::optional<Value> strict = strict_schema(prompt.schema, Strictness::openai);
  const Value schema = Value::Map{{"name", prompt.role},
                                  {"strict", strict.has_value()},
                                  {"schema", strict.value_or(prompt.schema)}};
  return Value::Map{{"type", "json_schema"}, {"json_schema", schema}};
}

class OpenAi : public Api {
 public:
  explicit OpenAi(const Setup& setup)
      : Api({"OPENAI", "https://api.openai.com/v1", "gpt-5-mini"}, setup) {}

 private:
  std::string path(const std::string& base) const override {
    const bool is_only_a_host = base.find('/', base.find("//") + 2) == std::string::npos;
    return is_only_a_host ? "/v1/chat/completions" : "/chat/completions";
  }

  http::Headers headers() const override {
    if (api_key().empty()) return {};
    return {{"Authorization", "Bearer " + api_key()}};
  }

  // There is no temperature, since reasoning models reject one.
  Value body(const Prompt& prompt) const override {
    const Value message = Value::Map{{"role", "user"}, {"content", prompt.text}};
    Value::Map body{{"model", model()},
                    {"messages", Value::List{message}},
                    {uses_newer_cap_ ? "max_completion_tokens" : "max_tokens", answer_tokens()}};
    if (sends_schema_) body.emplace_back("response_format", response_format(prompt));
    return body;
  }

  Reply read(const Value& body) const override {
    const Value::List choices = list_in(body, "choices");
    if (choices.empty()) {
      const std::string error = error_message(body);
      return {.trouble = trouble_in(error),
              .reason =
                  error.empty() ? "sent something that is no chat completion" : "failed: " + error};
    }
    const Value message = field(choices.front(), "message");
    const Value usage = field(body, "usage");
    Reply reply{.text = text_in(message, "content"),
                .cost = {.input_tokens = count_in(usage, "prompt_tokens"),
                         .output_tokens = count_in(usage, "completion_tokens")}};
    for (const Value& part : list_in(message, "content"))
      reply.text += text_in(part, "text");

    const std::string ending = text_in(choices.front(), "finish_reason");
    const std::string refusal = text_in(message, "refusal");
    if (ending == "length") reply.trouble = Trouble::cut_off;
    if (ending == "content_filter" || !refusal.empty()) {
      reply.trouble = Trouble::failed;
      reply.reason = refusal.empty() ? "refused to answer" : "refused to answer: " + refusal;
    }
    return reply;
  }

  bool reword(const std::string& rejection) override {
    if (!uses_newer_cap_ && mentions(rejection, {"max_completion_tokens", "'max_tokens'"})) {
      uses_newer_cap_ = true;
      return true;
    }
    return mentions(rejection, {"response_format", "schema", "grammar"}) &&
           std::exchange(sends_schema_, false);
  }

  // OpenAI's reasoning models reject max_tokens, and Ollama knows nothing else.
  bool uses_newer_cap_ = is_makers_own();
  bool sends_schema_ = true;
};

}  // namespace

std::unique_ptr<Backend> open_openai(const Setup& setup) {
  return std::make_unique<OpenAi>(setup);
}

}  // namespace rook::agent
