#include "description/texts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "description/numbers.h"
#include "description/pattern.h"
#include "description/times.h"
#include "rook/model/draft.h"

namespace rook::mapper {
namespace {

using model::literal_template;
using openapi::Schema;

constexpr std::size_t token_length = 12;
constexpr int longest_text = 1000;
constexpr int longest_edge = 64;
constexpr Vocabulary unique_words =
    "name title slug code sku key username login handle nickname reference ref id uuid identifier "
    "number isbn serial plate barcode alias namespace";

// Fields that take one of a standard's values, by the words of their name or their format.
constexpr std::array<std::pair<Vocabulary, const char*>, 17> standard_texts{{
    {"currency", "USD"},
    {"country", "US"},
    {"language locale lang", "en"},
    {"timezone tz", "UTC"},
    {"color colour", "#336699"},
    {"zip zipcode postcode postal", "10001"},
    {"cardnumber pan", "4242424242424242"},
    {"cvv cvc", "123"},
    {"pin otp", "123456"},
    {"iban", "DE89370400440532013000"},
    {"cron", "0 0 * * *"},
    {"mimetype contenttype mediatype", "text/plain"},
    {"filename", "note.txt"},
    {"byte base64", "cm9vaw=="},
    {"duration", "PT1H"},
    {"month period", "2030-01"},
    {"semver", "1.0.0"},
}};

std::size_t least_length(const Schema& schema) {
  return static_cast<std::size_t>(std::min(schema.min_length.value_or(0), longest_text));
}

std::size_t most_length(const Schema& schema) {
  return static_cast<std::size_t>(std::min(schema.max_length.value_or(longest_text), longest_text));
}

bool fits(const Schema& schema, const std::string& text) {
  return text.size() >= least_length(schema) && text.size() <= most_length(schema) &&
         pattern_matches(schema.pattern, text).value_or(true);
}

bool looks_like_address(const Value& value) {
  constexpr auto address = R"(://|^localhost\b|^\d+(\.\d+){3}|^[a-z][\w.-]*:[1-9]\d{1,4}$)"
                           R"(|^[\w.-]+\.(com|org|net|io|dev|local|internal)\b)";
  return value.is_text() && pattern_matches(address, value.as_text()) == true;
}

std::string address_for(const Words& name, const Schema& schema) {
  const bool is_host = is_among(schema.format, "hostname idn-hostname ipv4 ipv6") ||
                       has_any(name, "host hostname domain ip");
  return is_host ? "rook.invalid" : "https://rook.invalid/";
}

// `length` characters of `alphabet`, made from the token's letters and digits.
std::string spelled_in(const std::string& alphabet, std::size_t length, const std::string& token) {
  const auto has = [&](char character) { return alphabet.find(character) != std::string::npos; };
  auto text = token;
  if (!has('z') && has('Z') && has('0')) {
    text += ".upperAscii()";
  } else if (!has('z') || !has('0')) {
    const auto few = alphabet.substr(0, 10);
    // The length of what precedes a character is its place in the list.
    text += fmt::format(
        ".split('').map(c, {}.split('')[size('0123456789abcdefghijklmnopqrstuvwxyz'.split(c)[0]) "
        "% {}]).join()",
        model::literal_expression(few), few.size());
  }
  if (length < token_length) text += fmt::format(".substring({})", token_length - length);
  return template_of(text);
}

std::string unique_matching(const PatternSample& sample, const std::string& token) {
  const auto length = std::min(sample.run_length, token_length);
  if (length == 0) return literal_template(sample.text);
  return literal_template(sample.text.substr(0, sample.run_start)) +
         spelled_in(sample.alphabet, length, token) +
         literal_template(sample.text.substr(sample.run_start + length));
}

std::string password_for(const Schema& schema) {
  for (std::string password : {"Vx7!qLm2#Rk9zT", "Vx7!qLm2", "Vx7qLm2Rk9zT"}) {
    password.resize(std::max(password.size(), least_length(schema)), 'w');
    if (fits(schema, password)) return password;
  }
  return unique_text(schema, "'v7qlm2rk9ztw'");
}

// The description's own value, for a field whose content the app is likely to interpret.
std::optional<std::string> given_text(const Schema& schema) {
  for (const auto& value : {schema.default_value, schema.example}) {
    const bool is_real = value && value->is_text() && !is_among(value->as_text(), "string");
    if (is_real && !value->as_text().empty() && fits(schema, value->as_text())) {
      return value->as_text();
    }
  }
  return std::nullopt;
}

std::optional<std::string> standard_text(const Words& name, const Schema& schema) {
  for (const auto& [words, text] : standard_texts) {
    if (!has_any(name, words) && !is_among(schema.format, words)) continue;
    if (auto given = given_text(schema)) return given;
    if (fits(schema, text)) return text;
  }
  return std::nullopt;
}

// The values that a field's description quotes, as in "`gold` or `silver`".
std::vector<Value> quoted_in(const Schema& schema) {
  std::vector<Value> quoted;
  const auto& prose = schema.description;
  for (auto open = prose.find_first_of("`\""); open != std::string::npos;) {
    const auto close = prose.find(prose[open], open + 1);
    if (close == std::string::npos) break;
    const auto text = prose.substr(open + 1, close - open - 1);
    const bool is_word = pattern_matches(R"(^[\w-]{1,30}$)", text) == true;
    if (is_word && fits(schema, text)) quoted.emplace_back(text);
    open = prose.find_first_of("`\"", close + 1);
  }
  return quoted.size() > 1 ? quoted : std::vector<Value>();
}

// The app may take only some texts here. Another is tried now and then, in case it takes any.
std::optional<Value> suggested_text(const std::string& name, const Schema& schema, Params& params) {
  auto choices = quoted_in(schema);
  const auto given = given_text(schema);
  if (given && std::ranges::count(choices, Value(*given)) == 0)
    choices.insert(choices.begin(), *given);
  if (choices.empty()) return std::nullopt;
  return params.add_value(
      {.name = name, .kind = model::Param::Kind::choice, .choices = choices, .edges = {"other"}});
}

Value free_text(const std::string& name, const Schema& schema, Params& params) {
  const auto most = static_cast<std::int64_t>(most_length(schema));
  const auto low = std::min(std::max<std::int64_t>(schema.min_length.value_or(1), 1), most);
  model::Param param{.name = name,
                     .kind = model::Param::Kind::text,
                     .low = low,
                     .high = most <= longest_edge ? most : std::min(most, low + 19)};
  if (schema.min_length.value_or(0) > 0) param.edges.emplace_back("");
  if (most <= longest_edge) param.edges.emplace_back(std::string(most_length(schema) + 1, 'a'));
  return params.add_value(std::move(param));
}

}  // namespace

bool is_address(const std::string& name, const Schema& schema) {
  if (schema.type != Schema::Type::string && schema.type != Schema::Type::unknown) return false;
  const auto stems = stems_of(name);
  const bool names_a_part = !stems.empty() && is_among(stems.back(), "id type kind secret name");
  const bool is_picture = !stems.empty() && schema.choices.empty() && schema.format != "byte" &&
                          is_among(stems.back(), "image avatar photo picture logo");
  const bool is_named = has_any(stems, "url uri href hostname ip dsn") || is_picture ||
                        (!names_a_part && schema.choices.empty() &&
                         has_any(stems,
                                 "webhook callback endpoint host domain remote server proxy "
                                 "website link redirect upstream"));
  return is_named || is_among(schema.format, "uri url iri uri-reference hostname ipv4 ipv6") ||
         schema.pattern.find("http") != std::string::npos ||
         schema.pattern.find("://") != std::string::npos ||
         looks_like_address(schema.example.value_or(Value())) ||
         looks_like_address(schema.default_value.value_or(Value())) ||
         std::ranges::any_of(schema.choices, looks_like_address);
}

bool is_password(const std::string& name) {
  return mentions(name, "password password1 password2 passwd pwd passphrase passcode") ||
         snake_case(name) == "pass";
}

bool is_email(const std::string& name, const Schema& schema) {
  const auto stems = stems_of(name);
  return schema.format == "email" || has_any(stems, "emailaddress") ||
         (!stems.empty() && is_among(stems.back(), "email mail"));
}

std::string unique_text(const Schema& schema, const std::string& token) {
  auto pattern = schema.pattern;
  if (pattern.empty() && schema.format.starts_with("uuid")) {
    pattern = "00000000-0000-4000-8000-[0-9]{12}";
  }
  // A token is a letter, a digit, and then any of either.
  if (pattern_matches(pattern, "a1b2c3d4e5fz") == true &&
      pattern_matches(pattern, "z90000zzzzz0") == true) {
    const auto length = std::min(token_length, most_length(schema));
    const auto padding = std::string(std::max(least_length(schema), length) - length, 'a');
    const auto cut = length < token_length ? fmt::format(".substring(0, {})", length) : "";
    return template_of(token + cut) + padding;
  }
  if (const auto sample = sample_matching(pattern, least_length(schema), most_length(schema))) {
    return unique_matching(*sample, token);
  }
  const auto given = given_text(schema);
  return given ? literal_template(*given) : template_of(token);
}

Value text_value(const std::string& name, const Schema& schema, Params& params) {
  const auto stems = stems_of(name);
  // Many validators refuse the domains .test and .invalid. This one takes no mail either.
  if (is_email(name, schema)) return template_of(params.token()) + "@example.com";
  if (is_address(name, schema)) return address_for(stems, schema);
  if (is_password(name) || schema.format == "password") return password_for(schema);
  if (is_time(name, schema)) return time_value(name, schema, params);
  if (const auto standard = standard_text(stems, schema)) return literal_template(*standard);
  if (auto number = number_as_text(name, schema, params)) return *number;
  if (has_any(stems, "phone telephone mobile") && schema.pattern.empty()) {
    return unique_text({.pattern = R"(^\+1202[0-9]{7}$)"}, params.token());
  }
  if (schema.format.starts_with("uuid") ||
      (!stems.empty() && is_among(stems.back(), unique_words))) {
    return unique_text(schema, params.token());
  }
  const bool is_prose = has_any(stems, "text content body description message note comment reason");
  if (auto suggested = is_prose ? std::nullopt : suggested_text(name, schema, params))
    return *suggested;
  const bool takes_letters = pattern_matches(schema.pattern, "a") == true &&
                             pattern_matches(schema.pattern, "qwertyuiopzxcvbnmasd") == true;
  return takes_letters ? free_text(name, schema, params) : unique_text(schema, params.token());
}

}  // namespace rook::mapper
