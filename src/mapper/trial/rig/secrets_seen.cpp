#include "trial/rig/secrets_seen.h"

#include "rook/engine/context.h"
#include "rook/support/secret_names.h"
#include "rook/survey/pattern.h"

namespace rook::mapper::trial {
namespace {

using survey::Pattern;

bool may_hold_credential(const std::string& name) {
  static const Pattern words("(?i)auth|session|access|refresh|bearer|^sid$");
  return sounds_secret(name) || words.occurs_in(name);
}

void collect(const Value& value, bool is_suspect, std::vector<std::string>& secrets) {
  // A shorter one under a name such as `key` or `author` is more often a word, and a message has
  // spaces.
  static const Pattern opaque(R"(^\S{10,}$)");
  if (value.is_text() && is_suspect && opaque.occurs_in(value.as_text())) {
    secrets.push_back(value.as_text());
  }
  if (value.is_list()) {
    for (const Value& item : value.as_list()) {
      collect(item, is_suspect, secrets);
    }
  }
  if (!value.is_map()) return;
  for (const auto& [name, member] : value.as_map()) {
    collect(member, may_hold_credential(name), secrets);
  }
}

}  // namespace

std::vector<std::string> secrets_seen(const Answer& answer, const std::string& model_text) {
  static const Pattern cookie(R"(^[^=]*=([^;]+))");
  std::vector<std::string> secrets;
  if (answer.status() < 400) collect(answer.body, false, secrets);
  for (const http::Headers* headers : {&answer.request.headers, &answer.response.headers}) {
    for (const auto& [name, value] : *headers) {
      if (name == "set-cookie") {
        secrets.push_back(cookie.first(value).value_or(""));
      } else if (may_hold_credential(name) && !name.starts_with("www-") &&
                 !name.starts_with("access-control")) {
        secrets.push_back(value.substr(value.rfind(' ') + 1));
      }
    }
  }
  std::erase_if(secrets, [&](const std::string& secret) {
    return model_text.find(secret) != std::string::npos;
  });
  return secrets;
}

}  // namespace rook::mapper::trial
