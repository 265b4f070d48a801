#include "github/api.h"

#include <fmt/format.h>

#include "github/reply.h"
#include "github/site.h"
#include "rook/http/url.h"
#include "rook/support/interrupt.h"
#include "rook/support/secrets.h"
#include "rook/support/text.h"
#include "rook/value/fields.h"
#include "rook/value/json.h"

namespace rook::ship::github {
namespace {

using std::chrono::seconds;

constexpr seconds request_timeout{30};
constexpr seconds max_total_wait{90};
constexpr int max_attempts = 3;
constexpr std::size_t max_title_characters = 256;
constexpr std::size_t max_body_characters = 65'536;

// Sending a pull request twice is safe: GitHub refuses the second.
std::optional<seconds> wait_before_retry(const http::ServiceResponse& reply, int attempt) {
  const bool may_pass = reply.status >= 500 || reply.failure == http::Failure::closed;
  return may_pass ? seconds(attempt) : rate_limit_of(reply);
}

http::ServiceResponse send_patiently(const http::ServiceRequest& request) {
  seconds waited{0};
  for (int attempt = 1;; ++attempt) {
    http::ServiceResponse reply = http::call_service(request);
    const auto wait = wait_before_retry(reply, attempt);
    if (!wait || attempt == max_attempts || waited + *wait > max_total_wait) return reply;
    sleep_for(*wait);
    waited += *wait;
  }
}

std::string address_of(const Value& pull_request) {
  const std::string address = text_in(pull_request, "html_url");
  if (address.empty()) throw Error("GitHub's reply does not say where the pull request is");
  return http::encode_unsafe(address);
}

}  // namespace

Api::Api(std::string name) : name_(std::move(name)), token_(token()) {
  if (token_.empty()) {
    throw Error("there is no GitHub token to open a pull request with",
                "Set GITHUB_TOKEN or GH_TOKEN to one with the permissions `contents: write` and "
                "`pull-requests: write`.");
  }
  if (!is_private_channel(api_url())) {
    throw Error("the address of GitHub's API is not https://, so the token is not sent there",
                "Check GITHUB_API_URL and GITHUB_SERVER_URL.");
  }
  http::ServiceResponse reply = call("GET", repository_url());
  // A repository that was renamed or handed over keeps its old address as a redirect.
  const std::string moved_to = reply.header("location");
  if (reply.status / 100 == 3 && moved_to.starts_with(api_url() + '/')) {
    reply = call("GET", moved_to);
    if (const std::string now = text_in(body_of(reply), "full_name"); !now.empty()) name_ = now;
  }
  if (reply.status != 200) throw explain_refusal(reply, "show " + name_);
  default_branch_ = text_in(body_of(reply), "default_branch");
  if (default_branch_.empty()) {
    throw Error(
        fmt::format("{} does not answer as GitHub's API", http::describe_service(api_url())),
        "Check GITHUB_API_URL and GITHUB_SERVER_URL.");
  }
}

std::string Api::repository_url() const {
  return fmt::format("{}/repos/{}", api_url(), http::encode_unsafe(name_));
}

http::ServiceResponse Api::call(const std::string& method, const std::string& url,
                                const std::string& body) const {
  http::Headers headers{{"Authorization", "Bearer " + token_},
                        {"Accept", "application/vnd.github+json"},
                        {"X-GitHub-Api-Version", "2022-11-28"},
                        {"User-Agent", "rook"}};
  if (!body.empty()) headers.emplace_back("Content-Type", "application/json");
  http::ServiceResponse reply = send_patiently({method, url, headers, body, request_timeout});
  if (reply.failure != http::Failure::none) {
    throw Error(fmt::format("the request to {} {}", http::describe_service(url), reply.cause));
  }
  Secrets secrets;
  secrets.add(token_);
  reply.body = secrets.redact(reply.body);
  return reply;
}

std::optional<std::string> Api::find_pull_request(const std::string& branch) const {
  const std::string head = fmt::format("{}:{}", name_.substr(0, name_.find('/')), branch);
  const auto reply = call("GET", fmt::format("{}/pulls?state=open&head={}", repository_url(),
                                             http::percent_encode(head)));
  if (reply.status != 200) throw explain_refusal(reply, "list the pull requests of " + name_);
  const Value found = body_of(reply);
  if (!found.is_list() || found.as_list().empty()) return std::nullopt;
  return address_of(found.as_list().front());
}

std::optional<std::string> Api::create_pull_request(const PullRequest& text,
                                                    const std::string& branch,
                                                    const std::string& base) const {
  const Value request =
      Value::Map{{"title", shorten(to_valid_utf8(text.title), max_title_characters)},
                 {"head", branch},
                 {"base", base},
                 {"body", shorten(to_valid_utf8(text.body), max_body_characters)}};
  const auto reply = call("POST", repository_url() + "/pulls", to_json(request));
  if (reply.status == 201) return address_of(body_of(reply));
  if (reply.status == 422 &&
      complaint_of(reply).find("A pull request already exists") != std::string::npos) {
    return std::nullopt;
  }
  throw explain_refusal(reply, "open the pull request");
}

}  // namespace rook::ship::github
