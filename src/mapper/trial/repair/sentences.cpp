#include <array>

#include "rook/support/text.h"
#include "rook/survey/pattern.h"
#include "trial/repair/complaints.h"

namespace rook::mapper::trial {
namespace {

using survey::Pattern;
using Kind = Complaint::Kind;

const std::string number = R"((?:[$]|€|£)?(-?\d+(?:\.\d+)?))";
const std::string name = R"(['"`]?([A-Za-z_][\w.\-\[\]]*\w|[A-Za-z])['"`]?)";

// The names in "a, b and c".
std::vector<std::string> listed_names(const std::string& list) {
  static const Pattern each(name);
  static const Pattern filler(
      "(?i)^(and|or|both|an?|the|this|all|is|are|valid|fields?|param(eter)?s?|propert(y|ies)|keys?|"
      "values?|required|request|body|header|query|input|in|for|of|data|json)$");
  auto names = each.all(list);
  std::erase_if(names, [](const std::string& word) { return filler.occurs_in(word); });
  return names;
}

std::vector<Complaint> read_missing(const std::string& sentence) {
  static const Pattern says_so(
      R"((?i)required|missing|mandatory|fill in|provide|received undefined|)"
      R"((?:not|can'?t|cannot)(?: be)? (?:blank|null|empty))");
  static const std::string list = R"(((?:['"`]?[\w.\-\[\]]+['"`]?(?:, and |, | and | or )?)+))";
  // The surest way of putting it comes first.
  static const std::array phrasings{
      Pattern(
          R"((?i)validation for '(\w+)'|required (?:property|\w+ parameter|\w+ header) '([^']+)')"),
      Pattern("(?i)missing(?: or invalid| required)?(?: query| body)?(?: fields?| param\\w*| "
              "propert\\w+| keys?| header)?:? \\[?" +
              list),
      Pattern("(?i)(?:fill in|provide)(?: an?| the| your)?(?: valid)? " + list),
      Pattern("(?i)required(?: fields?)?: " + list),
      Pattern("(?i)" + list +
              "(?: field| header| query parameter| parameter)?:?(?: is| are)? "
              "(?:required|missing|mandatory|(?:must|may|should|can) ?(?:not|'t) be)"),
  };
  static const Pattern header(R"((?i)\bheader\b|idempotency-key)");
  static const Pattern query(R"((?i)\bquery\b|request parameter)");
  if (!says_so.occurs_in(sentence)) return {};

  Complaint complaint{.kind = Kind::missing};
  if (header.occurs_in(sentence)) complaint.place = "header";
  if (query.occurs_in(sentence)) complaint.place = "query";
  std::vector<std::string> names;
  for (const Pattern& phrasing : phrasings) {
    if (names.empty()) names = listed_names(phrasing.first(sentence).value_or(""));
  }
  std::vector<Complaint> complaints;
  for (const std::string& field : names) {
    complaints.push_back(complaint);
    complaints.back().path = split_path(field);
  }
  return complaints.empty() ? std::vector{complaint} : complaints;
}

std::optional<Complaint> read_unexpected(const std::string& sentence) {
  static const Pattern named(
      "(?i)(?:unknown|unrecogni[sz]ed|unexpected) (?:field|key|propert|param)"
      "\\S*(?: in object)?:? " +
      name + "|property " + name + " should not exist");
  static const Pattern unnamed(
      "(?i)extra (inputs|fields)|unknown field|\" is not allowed$|read.only|cannot be "
      "(set|changed)");
  if (const auto field = named.first(sentence)) {
    return Complaint{.kind = Kind::unexpected, .path = split_path(*field)};
  }
  if (unnamed.occurs_in(sentence)) return Complaint{.kind = Kind::unexpected};
  return std::nullopt;
}

std::optional<Complaint> read_choices(const std::string& sentence) {
  static const Pattern list(
      R"((?i)(?:one of(?: the following)?(?: values)?|(?:allowed|valid|permitted|accepted|possible))"
      R"((?: values| options| choices)?(?: are|:)|accepted for Enum class|be either):? (.+)|)"
      R"((?:be|expected) ((?:['"][^'"]+['"](?:, | or | ?\| ?)?)+|[\w-]+(?:, [\w-]+)*,? or [\w-]+\.?$))");
  static const Pattern tail(R"((?i)[,;.]? \(?(received|got|but)\b.*|\. .*|\.$)");
  static const Pattern quoted(R"re('([^']+)'|"([^"]+)")re");
  static const Pattern bare(R"(([\w.+/-]+))");
  static const Pattern no_choice("(?i)^(or|and|the|allowed|values|more|less|greater|higher)$");
  if (sentence.find("these formats") != std::string::npos) return std::nullopt;
  const std::string text = tail.replace_all(list.first(sentence).value_or(""), "");
  const bool is_quoted = quoted.occurs_in(text);
  Complaint complaint{.kind = Kind::choices};
  for (const std::string& word : (is_quoted ? quoted : bare).all(text)) {
    if (!is_quoted && no_choice.occurs_in(word)) continue;
    const auto amount = is_quoted ? std::nullopt : Number::parse(word);
    complaint.choices.push_back(amount ? Value(*amount) : Value(word));
  }
  const bool is_list = complaint.choices.size() > (is_quoted ? 0 : 1);
  return is_list ? std::optional(complaint) : std::nullopt;
}

std::optional<Complaint> read_bounds(const std::string& sentence) {
  static const Pattern both("(?i)(?:between|from|be|range) " + number + "(?: and | to |-|\\.\\.)" +
                            number);
  static const Pattern exactly("(?i)(?:exactly|be) " + number + " (?:char|digit|letter)");
  static const Pattern at_least(
      "(?i)(?:at least|>=|(?:greater|longer|more) than or equal to|min(?:imum)?(?: \\w+)?(?: is| "
      "of|:)?|(?:not|no|cannot)(?: be| have)? (?:less|fewer|shorter) than) ?" +
      number + "|" + number + " or (?:more|greater)");
  static const Pattern at_most(
      "(?i)(?:at most|<=|up to|(?:less|shorter) than or equal to|max(?:imum)?(?: \\w+)?(?: is| "
      "of|:)?|exceeds?|(?:not|no|cannot)(?: be| have)? (?:more|greater|longer) than) ?" +
      number + "|" + number + " or (?:less|fewer)");
  static const Pattern above("(?i)(?:greater than|more than|longer than|above|>) ?" + number);
  static const Pattern below("(?i)(?:less than|fewer than|shorter than|below|<) ?" + number);
  static const Pattern positive(R"((?i)\bpositive|greater than zero)");
  static const Pattern length(R"((?i)char|length|\blong\b|\bsize\b|letters|string)");
  static const Pattern digits(R"((?i)\d digits)");
  const auto bound = [&](const Pattern& pattern) {
    return Number::parse(pattern.first(sentence).value_or(""));
  };

  Complaint complaint{.kind = Kind::bounds, .low = bound(at_least), .high = bound(at_most)};
  if (const auto ranges = both.find_all(sentence); !ranges.empty()) {
    complaint.low = Number::parse(ranges[0][1]);
    complaint.high = Number::parse(ranges[0][2]);
  } else if (bound(exactly)) {
    complaint.low = complaint.high = bound(exactly);
  } else if (!complaint.low && !complaint.high) {
    complaint.excludes_bound = true;
    complaint.low = positive.occurs_in(sentence) ? Number(0) : bound(above);
    complaint.high = bound(below);
  }
  if (length.occurs_in(sentence)) complaint.wanted = "length";
  if (digits.occurs_in(sentence)) complaint.wanted = "digits";
  const bool is_about_places = sentence.find("decimal place") != std::string::npos;
  if (is_about_places) complaint.high.reset();
  return complaint.low || complaint.high ? std::optional(complaint) : std::nullopt;
}

std::optional<Complaint> read_shape(const std::string& sentence) {
  static const Pattern what_was_sent(
      R"((?i)(?:received|got|cannot unmarshal|from) (?:type )?"?\w+|Go struct field \S+)");
  static const Pattern asks(
      R"((?i)\b(?:must|should|expected|valid|invalid|format|not an?|of type|as an?|tag)\b)");
  static const std::array<std::pair<const char*, Pattern>, 15> shapes{{
      {"past", Pattern("(?i)(must|should) be .*past|not .*future")},
      {"future", Pattern("(?i)future|in the past")},
      {"later", Pattern(R"((?i)be (after|later|before|earlier)\b)")},
      {"email",
       Pattern(R"((?i)(valid|an|formed|format|the) ['"]?e-?mail|e-?mail (address|format))")},
      {"uuid", Pattern("(?i)uuid|guid")},
      {"uri", Pattern(R"((?i)\bur[il]\b)")},
      {"date-time", Pattern("(?i)date.?time|iso.?8601|rfc.?3339|timestamp")},
      {"date", Pattern(R"((?i)\bdate\b|yyyy-mm-dd)")},
      {"time", Pattern(R"((?i)hh:mm|valid time\b)")},
      {"array", Pattern(R"((?i)\b(array|list)\b|type \[\])")},
      {"integer", Pattern(R"((?i)\bu?int(eger|\d+)?\b|whole number)")},
      {"boolean", Pattern(R"((?i)\bbool(ean)?\b|true or false)")},
      {"string", Pattern(R"((?i)(an?|valid|be|expected|type|some) (non-empty )?(string|text)\b)")},
      {"number", Pattern(R"((?i)\b(number|numeric|float\d*|decimal)\b)")},
      {"object", Pattern(R"((?i)\b(object|dict(ionary)?)\b)")},
  }};
  if (!asks.occurs_in(sentence)) return std::nullopt;
  const std::string demand = what_was_sent.replace_all(sentence, "");
  for (const auto& [wanted, pattern] : shapes) {
    if (pattern.occurs_in(demand)) return Complaint{.kind = Kind::shape, .wanted = wanted};
  }
  return std::nullopt;
}

std::optional<Complaint> read_special(const std::string& sentence) {
  static const Pattern duplicate(
      R"((?i)already (exist|been taken|taken|registered|in use|used)|duplicate|unique|is taken|)"
      R"(\bin use\b|\bexists\b)");
  static const Pattern pattern(
      R"re((?i)match(?:es)?(?: the)?(?: required)?(?: pattern| regex\w*)?:? (?:'(.+)'|"(.+)"|/(.+)/|(\^\S+)))re");
  static const Pattern weak(
      "(?i)upper.?case.*(digit|number)|special char|too (weak|common|simple)|strong|symbol");
  if (duplicate.occurs_in(sentence)) return Complaint{.kind = Kind::duplicate};
  if (const auto regex = pattern.first(sentence)) {
    return Complaint{.kind = Kind::pattern, .wanted = *regex};
  }
  if (weak.occurs_in(sentence)) return Complaint{.kind = Kind::weak_password};
  return std::nullopt;
}

}  // namespace

std::vector<Complaint> read_sentence(const std::string& sentence) {
  std::vector<Complaint> complaints = read_missing(sentence);
  for (const auto reader : {read_unexpected, read_special, read_choices, read_bounds, read_shape}) {
    if (auto complaint = reader(sentence)) complaints.push_back(std::move(*complaint));
  }
  if (complaints.empty()) complaints.emplace_back();
  return complaints;
}

}  // namespace rook::mapper::trial
