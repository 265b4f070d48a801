#include "backends/api.h"

#include <fmt/format.h>

#include "backends/complaint.h"
#include "rook/support/environment.h"
#include "rook/support/error.h"
#include "rook/value/json.h"

namespace rook::agent {
namespace {

// Most models allow at least this many.
constexpr std::size_t modest_answer_tokens = 4096;

std::string either(const std::string& preferred, const std::string& fallback) {
  return preferred.empty() ? fallback : preferred;
}

Trouble trouble_of(int status, const std::string& body) {
  if (says_out_of_credit(body)) return Trouble::unusable;
  if (status == 413 || says_prompt_too_long(body)) return Trouble::too_long;
  if (status == 408 || status == 409 || status == 429 || status >= 500) return Trouble::busy;
  return status == 400 || status == 422 ? Trouble::failed : Trouble::unusable;
}

Trouble trouble_of(http::Failure failure) {
  if (failure == http::Failure::timed_out) return Trouble::timed_out;
  if (failure == http::Failure::closed) return Trouble::busy;
  return failure == http::Failure::unreachable ? Trouble::unusable : Trouble::failed;
}

}  // namespace

Api::Api(const Service& service, const Setup& setup)
    : base_url_(variable_or(service.variable_prefix + "_BASE_URL",
                            either(setup.settings.base_url, service.base_url))),
      is_makers_own_(base_url_.starts_with(service.base_url)),
      key_variable_(either(setup.settings.api_key_env, service.variable_prefix + "_API_KEY")),
      key_(variable_or(key_variable_)),
      model_(setup.model(service.variable_prefix + "_MODEL", service.model)),
      answer_tokens_(setup.limits.answer_tokens),
      timeout_(setup.limits.timeout) {
  http::describe_service(base_url_);  // Refuses a bad URL before the first question.
  if (key_.empty() && is_makers_own_) {
    throw Error(fmt::format("{} is not set", key_variable_),
                fmt::format("Set it, or point {}_BASE_URL at a server that needs no key.",
                            service.variable_prefix));
  }
}

Reply Api::send(const Prompt& prompt, const Announce& announce) {
  const std::size_t query = std::min(base_url_.find('?'), base_url_.size());
  std::string base = base_url_.substr(0, query);
  base.erase(base.find_last_not_of('/') + 1);
  http::ServiceRequest request{.method = "POST",
                               .url = base + path(base) + base_url_.substr(query),
                               .headers = headers(),
                               .body = to_json(body(prompt)),
                               .timeout = timeout_};
  request.headers.emplace_back("Content-Type", "application/json");
  request.headers.emplace_back("User-Agent", "rook");
  const std::string address = http::describe_service(request.url);
  announce("POST " + address, request.body);

  const http::ServiceResponse response = http::call_service(request);
  if (response.failure != http::Failure::none) {
    return {.trouble = trouble_of(response.failure),
            .reason = fmt::format("did not reply: the request to {} {}", address, response.cause)};
  }
  Reply reply = response.status == 200 ? read(try_parse_json(response.body).value_or(Value()))
                                       : read_refusal(response);
  reply.received = response.body;
  return reply;
}

Reply Api::read_refusal(const http::Response& response) {
  const std::string message = error_message(try_parse_json(response.body).value_or(Value()));
  Reply reply{.trouble = trouble_of(response.status, response.body),
              .reason = fmt::format("answered HTTP {}", response.status),
              .retry_after = http::retry_after(response)};
  if (response.status == 429) reply.reason = "is rate-limited (HTTP 429)";
  if (response.status == 401) reply.reason += fmt::format(" (check {})", key_variable_);
  if (response.status == 404) {
    reply.reason += fmt::format(" (check the base URL, and that it has the model '{}')", model_);
  }
  if (!message.empty()) reply.reason += ": " + message;

  if (reply.trouble != Trouble::failed && reply.trouble != Trouble::too_long) return reply;
  const bool asks_too_much =
      answer_tokens_ > modest_answer_tokens &&
      response.body.find(std::to_string(answer_tokens_)) != std::string::npos;
  if (asks_too_much) answer_tokens_ = modest_answer_tokens;
  if (asks_too_much || (reply.trouble == Trouble::failed && reword(response.body))) {
    reply.trouble = Trouble::reworded;
  }
  return reply;
}

}  // namespace rook::agent
