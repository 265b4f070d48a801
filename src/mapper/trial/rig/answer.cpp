#include "trial/rig/answer.h"

#include "rook/model/step.h"
#include "rook/support/text.h"
#include "rook/survey/pattern.h"
#include "rook/value/json.h"

namespace rook::mapper::trial {

using survey::Pattern;

bool Answer::denies_access() const {
  static const Pattern sign_in_page(R"((?i)log_?-?in|sign_?-?in|sessions?/new)");
  const bool redirects = status() == 302 || status() == 303;
  return status() == 401 || status() == 403 ||
         (redirects && sign_in_page.occurs_in(header("location")));
}

bool Answer::faults_request() const {
  const bool is_refused_in_body = status() / 100 == 2 && !accepted;
  return status() == 400 || status() == 415 || status() == 422 || is_refused_in_body;
}

std::string Answer::header(const std::string& name) const {
  const std::string* value = model::lookup(response.headers, name);
  return value != nullptr ? to_valid_utf8(*value) : "";
}

Value Answer::to_value() const {
  Value::Map headers;
  for (const auto& [name, value] : response.headers) {
    headers.emplace_back(name, to_valid_utf8(value));
  }
  return Value::Map{{"status", status()},
                    {"ok", accepted},
                    {"headers", headers},
                    {"text", to_valid_utf8(response.body)},
                    {"body", body}};
}

std::string Answer::words() const {
  static const Pattern markup(R"((?is)<(?:script|style|title)\b.*?</\w+>|<[!/a-z][^<>]*>)");
  static const Pattern blanks(R"([\s\x00-\x1f\x7f]+)");
  static const Pattern margins("^ | $");
  constexpr std::size_t most_bytes = 32'000;
  const bool is_json = body.is_map() || body.is_list();
  const std::string whole = is_json ? to_spaced_json(body) : response.body;
  const std::string text = to_valid_utf8(whole.substr(0, most_bytes));
  return margins.replace_all(
      blanks.replace_all(is_json ? text : markup.replace_all(text, " "), " "), "");
}

std::string Answer::gist() const {
  static const Pattern varying(R"([\w-]*\d[\w-]*)");
  return std::to_string(status()) + varying.replace_all(words(), "#");
}

}  // namespace rook::mapper::trial
