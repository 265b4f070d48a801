#include "trial/access/credentials.h"

#include <algorithm>
#include <span>

#include "description/texts.h"
#include "rook/support/splitting.h"
#include "rook/survey/pattern.h"

namespace rook::mapper::trial {
namespace {

using survey::Pattern;

constexpr std::string_view privilege =
    "admin|root|super|staff|manager|operator|owner|librarian|organi[sz]er|moderator|master";

// A text in quotes or backticks, or the plain value of a setting.
std::vector<std::string> literals_in(std::string_view text) {
  static const Pattern quoted(R"re("([^"\\]*)"|'([^'\\]*)'|`([^`]*)`)re");
  static const Pattern fallback(R"(\$\{[\w.-]+:-?([^}\s]+)\})");
  static const Pattern setting(
      R"(^\s*(?:- |export |ENV )?[\w.*-]+\s*[:=]\**\s*([^\s"'`$(){}\[\],;]+)\s*$)");
  static const Pattern no_value(R"(\s|^[/.<%$#]|\{|://|^[A-Z][A-Z0-9]*(_[A-Z0-9]+)+$|^\W*$)");
  std::vector<std::string> literals = fallback.all(text);
  std::ranges::copy(quoted.all(text), std::back_inserter(literals));
  std::ranges::copy(setting.all(text), std::back_inserter(literals));
  std::erase_if(literals, [](const std::string& literal) {
    constexpr std::size_t longest = 80;
    return literal.size() > longest || no_value.occurs_in(literal);
  });
  return literals;
}

// The name of a field, a type or an encoding, which stand beside credentials but are none.
bool is_furniture(const std::string& literal) {
  static const Pattern word(
      "(?i)^((user_?)?name|user|e-?mail|login|role|(hashed_|new_|old_)?password_?(hash)?|token|key|"
      "(x-[\\w-]+)|api_?key|authorization|bearer|str|string|text|utf-?8|hex|base64|sha\\d+|bcrypt|"
      "none|null|true|false|required|post|get|id|hs256|access_token|password\\W.*)$");
  return word.occurs_in(literal);
}

bool is_privileged(std::string_view text) {
  static const Pattern privileged("(?i)" + std::string(privilege));
  return privileged.occurs_in(text);
}

std::vector<std::string> addresses_in(std::string_view text) {
  static const Pattern address(R"(([\w.+-]+@[\w-]+(?:\.[\w-]+)*))");
  return address.all(text);
}

class Reader {
 public:
  void read(const SourceFile& file, int standing);
  void read(const openapi::Description& description);
  Credentials finish();

 private:
  void read_line(const std::string& line, bool is_code, Credential at);
  void read_literals(const std::string& line, const Credential& at);
  void read_prose(const std::string& line, const Credential& at);
  static void add(std::vector<Credential>& list, Credential at, const std::string& text, int bonus);

  Credentials found_;
};

void Reader::add(std::vector<Credential>& list, Credential at, const std::string& text, int bonus) {
  static const Pattern meant_to_fail("(?i)wrong|invalid|incorrect|bad|nope");
  at.text = text;
  at.score += bonus - (meant_to_fail.occurs_in(text) ? 20 : 0);
  const auto same = std::ranges::find(list, text, &Credential::text);
  if (same == list.end()) return list.push_back(std::move(at));
  if (at.score > same->score) *same = std::move(at);
}

void Reader::read_literals(const std::string& line, const Credential& at) {
  static const Pattern about_password(R"((?i)pass(word|wd|phrase|code)?\b|password|pwd|hash\w*\()");
  static const Pattern about_key(R"((?i)(key|token|secret)s?\b|bearer)");
  static const Pattern about_account(R"((?i)user|mail|login|name|account)");
  const bool has_password = about_password.occurs_in(line);
  const bool has_account = about_account.occurs_in(line);
  bool follows_account = false;
  for (const std::string& text : literals_in(line)) {
    const bool is_address =
        addresses_in(text) == std::vector{text} && text.find('.') != std::string::npos;
    if (is_furniture(text)) {
      if (text == "password" && has_password) add(found_.passwords, at, text, -3);
      continue;
    }
    if (!is_address && (has_password || follows_account)) {
      add(found_.passwords, at, text, has_password ? 3 : 0);
    }
    if (!is_address && about_key.occurs_in(line)) add(found_.keys, at, text, 0);
    const bool sounds_privileged = is_privileged(text);
    if (has_account || sounds_privileged) {
      add(found_.accounts, at, text, (sounds_privileged ? 3 : -3) + static_cast<int>(has_account));
    }
    follows_account = is_address || (sounds_privileged && !follows_account);
  }
}

void Reader::read_prose(const std::string& line, const Credential& at) {
  static const Pattern pair(R"(([\w.@-]+) ?[/:] ?([^\s/:`'"]{4,}))");
  static const Pattern in_prose(R"((?i)password(?: is)?\W{1,6}([\w!@#$%^&*-]*[\w!]))");
  for (const std::string& text : in_prose.all(line)) {
    if (text.size() > 3 && !literals_in('"' + text + '"').empty())
      add(found_.passwords, at, text, -1);
  }
  for (const auto& both : pair.find_all(line)) {
    if (!is_privileged(both[1]) || is_furniture(both[2])) continue;
    add(found_.accounts, at, both[1], 0);
    add(found_.passwords, at, both[2], -1);
  }
}

void Reader::read_line(const std::string& line, bool is_code, Credential at) {
  static const Pattern after_bearer(R"(Bearer ([\w.-]{4,})["'`])");
  if (is_privileged(line)) at.score += 4;

  for (const std::string& text : addresses_in(line)) {
    add(found_.accounts, at, text, is_privileged(text) ? 6 : 0);
  }
  read_literals(line, at);
  for (const std::string& key : after_bearer.all(line)) {
    add(found_.keys, at, key, 1);
  }
  if (!is_code) read_prose(line, at);
}

void Reader::read(const SourceFile& file, int standing) {
  static const Pattern worth_reading("(?i)pass|pwd|hash|key|token|secret|bearer|@|" +
                                     std::string(privilege));
  static const Pattern prose(R"((?i)\.(md|rst|txt|adoc)$|readme|openapi|swagger)");
  static const Pattern ends_open(R"((?i)(pass|key|token).*(\(|,|default|=|\?\?|\|\|)\s*$)");
  constexpr std::size_t longest_line = 400;
  const auto lines = lines_of(file.text);
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (lines[index].size() > longest_line || !worth_reading.occurs_in(lines[index])) continue;
    std::string line(lines[index]);
    const bool wraps = ends_open.occurs_in(line) && literals_in(line).empty();
    if (wraps && index + 1 < lines.size()) line += lines[index + 1].substr(0, longest_line);
    const auto around = std::span(lines).subspan(index - std::min<std::size_t>(index, 3));
    const bool is_near_privilege =
        std::ranges::any_of(around.first(std::min<std::size_t>(around.size(), 6)),
                            [](std::string_view other) { return is_privileged(other); });
    read_line(line, !prose.occurs_in(file.name),
              {.file = file.name,
               .line = static_cast<int>(index) + 1,
               .score = standing + (is_near_privilege ? 2 : 0)});
  }
}

void Reader::read(const openapi::Description& description) {
  SourceFile prose{description.source, description.summary + '\n'};
  for (const openapi::Operation& operation : description.operations) {
    prose.text += operation.description + '\n';
    if (!operation.body || operation.body->schema == nullptr) continue;
    const auto& properties = operation.body->schema->properties;
    const auto is_secret = [](const auto& property) { return is_password(property.name); };
    if (std::ranges::none_of(properties, is_secret)) continue;
    for (const openapi::Property& property : properties) {
      const auto& example = property.schema->example;
      if (!example || !example->is_text()) continue;
      add(is_secret(property) ? found_.passwords : found_.accounts, {.file = description.source},
          example->as_text(), 5);
    }
  }
  for (const openapi::SecurityScheme& scheme : description.security_schemes) {
    prose.text += "key: " + scheme.description + '\n';
  }
  read(prose, 1);
}

Credentials Reader::finish() {
  for (auto* list : {&found_.accounts, &found_.passwords, &found_.keys}) {
    std::ranges::stable_sort(*list, std::greater(), &Credential::score);
  }
  return std::move(found_);
}

}  // namespace

Credentials find_credentials(const survey::Survey& survey,
                             const openapi::Description* description) {
  Reader reader;
  // The Mechanic starts the app with what .env.example says, which then beats any default.
  const std::initializer_list<std::pair<const std::vector<SourceFile>*, int>> groups{
      {&survey.manifests, 3}, {&survey.sources, 2}, {&survey.notes, 1}, {&survey.tests, 0}};
  for (const auto& [files, standing] : groups) {
    for (const SourceFile& file : *files) {
      if (!file.name.ends_with(".env")) reader.read(file, standing);
    }
  }
  if (description != nullptr) reader.read(*description);
  return reader.finish();
}

}  // namespace rook::mapper::trial
