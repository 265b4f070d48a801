#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "privacy/masker.h"

namespace rook::agent {
namespace {

// How the name of something secret ends.
const std::string secret_name =
    R"((?:(?i:secret|passw(?:or)?d|passphrase|pwd|token|credentials?|[_.-]pass|[_.-]salt|)"
    R"((?:api|access|private|secret|signing|auth|encryption|master|license|account|app|jwt))"
    R"([_.-]?key(?:_base)?)|_KEY))";
// What stands between such a name and its value in code: a type, an operator, a fallback.
const std::string given =
    R"(["'\]]*(?: *: *\w+| string)?[ \t]*(?:[:=!]={0,2}|=>|\|\||\?\?|\) *(?:or|\|\||\?\?))[ \t]*)";
const std::string literal =
    R"re([bru]?(?:"(?:"")?((?:[^"\\\n]|\\.)+)"|'(?:'')?([^'\n]+)'|`([^`\n]+)`))re";

bool always(std::string_view /*value*/) {
  return true;
}

// As opposed to a template, an expression of rook's, a path or a type, which an agent needs to see.
bool is_literal(std::string_view value) {
  static const RE2 stand_in(R"(\{\{|\$\{|^\$[A-Z_(]|^\{\w*\}$|^<.*>$|^%|^/[a-z/]+$|\[secret\]|)"
                            R"(^(response|actor|env|params|cookies)\.|^extract\(|)"
                            R"(^(?i:string|true|false|null|none|bearer ?|password|token)$)");
  return value.size() >= 3 && !RE2::PartialMatch(value, stand_in);
}

bool has_digit(std::string_view value) {
  return value.find_first_of("0123456789") != std::string_view::npos && is_literal(value);
}

// Words, even in camelCase, are longer than the runs of letters or digits in random text.
bool looks_random(std::string_view value) {
  std::size_t runs = 0;
  std::size_t digits = 0;
  unsigned char previous = ' ';
  for (const unsigned char byte : value) {
    const bool is_digit = std::isdigit(byte) != 0;
    const bool starts_word = std::isupper(byte) != 0 && std::isupper(previous) == 0;
    if (starts_word || is_digit != (std::isdigit(previous) != 0)) ++runs;
    if (is_digit) ++digits;
    previous = byte;
  }
  return digits >= 2 && runs * 4 >= value.size();
}

// The first group that takes part in a match is the secret, if `confirm` agrees.
struct Lookalike {
  RE2 pattern;
  bool (*confirm)(std::string_view);
};

const auto& lookalikes() {
  static const std::array<Lookalike, 15> all{{
      {RE2(R"((?s)-----BEGIN [A-Z0-9 ]+-----(.*?)-----END )"), always},
      // A log may hold only the start of a block.
      {RE2(R"(-----BEGIN [A-Z0-9 ]+-----((?:(?:\s|\\n)+[A-Za-z0-9+/=]{16,})+))"), always},
      {RE2(R"(://[^\s/:@"']*:([^\s/"']+)@)"), is_literal},
      {RE2(R"(\b((?:AKIA|ASIA)[A-Z0-9]{16}|(?:gh[pousr]|github_pat|npm|hf|whsec)_\w{20,}|)"
           R"([sr]k_(?:live|test)_\w{8,}|(?:sk|glpat|xox[a-z])-[\w-]{16,}|AIza[\w-]{30,}|)"
           R"(SG\.[\w-]{16,}\.[\w-]{16,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*))"),
       always},
      {RE2(R"(hooks\.slack\.com/services/([\w/]+))"), always},
      {RE2(R"(\b(?:Bearer|Basic) ([\w.~+/=-]{12,}))"), has_digit},
      {RE2(secret_name + given + literal), is_literal},
      // API_KEY_STAGING, but not TOKEN_TYPE
      {RE2(secret_name + R"(\w+)" + given + R"(["']([^\s"'/]{8,})["'])"), has_digit},
      // getenv("ADMIN_PASSWORD", "fallback")
      {RE2(R"(\(["'][A-Z0-9_]*)" + secret_name + R"(["'], *(?:default *= *)?)" + literal),
       is_literal},
      // A model's {{ has(env.ADMIN_PASSWORD) ? env.ADMIN_PASSWORD : 'fallback' }}
      {RE2(R"(\? *env\.\w*)" + secret_name + " *: *" + literal), is_literal},
      // ${ADMIN_PASSWORD:-fallback}
      {RE2(R"(\$\{[\w.]*)" + secret_name + R"(:-?([^}\s]+)\})"), is_literal},
      {RE2("<[\\w.-]*" + secret_name + R"(>([^<\n]+)</)"), is_literal},
      {RE2("(?m)" + secret_name + R"((?:=|: ) *([\w!#%*+/=@^~-]{8,})(?:$|[\s&;"']))"), has_digit},
      {RE2(R"(([A-Za-z0-9]{32,}))"), looks_random},
      {RE2(R"(["']([\w+-][\w+/-]{39,}=*)["'])"), looks_random},
  }};
  return all;
}

std::string mask_matches(std::string_view text, const Lookalike& lookalike) {
  std::string masked;
  std::size_t copied = 0;
  std::size_t from = 0;
  std::array<re2::StringPiece, 4> groups;
  const auto offset_of = [&](const char* place) {
    return static_cast<std::size_t>(place - text.data());
  };
  while (lookalike.pattern.Match(text, from, text.size(), RE2::UNANCHORED, groups.data(),
                                 static_cast<int>(groups.size()))) {
    from = offset_of(groups[0].data()) + groups[0].size();
    const auto* group = std::find_if(groups.begin() + 1, groups.end(),
                                     [](const auto& piece) { return !piece.empty(); });
    if (group == groups.end()) continue;
    const std::string_view secret(group->data(), group->size());
    if (!lookalike.confirm(secret)) continue;
    masked += text.substr(copied, offset_of(secret.data()) - copied);
    masked += Secrets::mask;
    masked.append(static_cast<std::size_t>(std::ranges::count(secret, '\n')), '\n');
    copied = offset_of(secret.data()) + secret.size();
  }
  return masked += text.substr(copied);
}

}  // namespace

std::string mask_lookalikes(std::string text, TextKind kind) {
  static const Lookalike setting{RE2(R"((?:ENV \w*)" + secret_name + R"( +|)" + secret_name +
                                     R"([ \t]*[:=][ \t]*)([^\s"'{\[|>][^\s"]*))"),
                                 is_literal};
  for (const Lookalike& lookalike : lookalikes())
    text = mask_matches(text, lookalike);
  return kind == TextKind::settings ? mask_matches(text, setting) : text;
}

bool is_secret_name(std::string_view name) {
  static const RE2 ending(secret_name + "$");
  return RE2::PartialMatch(name, ending);
}

}  // namespace rook::agent
