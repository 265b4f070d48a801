#include "trial/repair/complaints.h"

#include <algorithm>

#include "rook/support/text.h"
#include "rook/survey/pattern.h"
#include "rook/value/json.h"

// Validation libraries differ in where a reply puts the field and its message. The messages
// themselves are sentences in all of them.
namespace rook::mapper::trial {
namespace {

using survey::Pattern;

constexpr std::size_t most_remarks = 40;

struct Remark {
  Path path;
  std::string sentence;
  std::vector<Value> choices;
};

const Value* find_any(const Value& map, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    const Value* found = map.find(key);
    if (found != nullptr && !found->is_null()) return found;
  }
  return nullptr;
}

Path path_of(const Value& location) {
  if (const Value* pointer = find_any(location, {"pointer", "parameter"})) return path_of(*pointer);
  if (!location.is_list()) return split_path(to_plain_text(location));
  Path path;
  for (const Value& part : location.as_list()) {
    path.push_back(to_plain_text(part));
  }
  return path;
}

// An entry of a list of errors: {loc, msg}, {path, message}, {field, defaultMessage} and so on.
std::optional<Remark> read_entry(const Value& entry) {
  const Value* location = find_any(entry, {"loc", "instancePath", "dataPath", "field", "path",
                                           "param", "property", "propertyPath", "attr", "source"});
  const Value* message = find_any(entry, {"msg", "defaultMessage", "message", "detail", "error"});
  // In the reply as a whole, `path` is the URL.
  const bool is_whole_reply = find_any(entry, {"timestamp", "statusCode", "errors"}) != nullptr;
  if (location == nullptr || message == nullptr || !message->is_text() || is_whole_reply) return {};

  Remark remark{path_of(*location), message->as_text()};
  const Value* details = entry.find("params");
  const Value* choices =
      find_any(details != nullptr ? *details : entry, {"allowedValues", "options", "values"});
  if (choices != nullptr && choices->is_list()) remark.choices = choices->as_list();
  if (const Value* extra = details != nullptr ? details->find("additionalProperty") : nullptr) {
    remark.sentence = "unknown field " + to_json(*extra);
  }
  return remark;
}

void add_sentences(const std::string& text, const Path& path, std::vector<Remark>& remarks) {
  // Fastify and Go's validator join several complaints into one message.
  static const Pattern joints(R"((?:, |; )(body|querystring|headers)\b|; ())");
  static const Pattern lines(R"(([^\n]+))");
  for (const std::string& sentence : lines.all(joints.replace_all(text, "\n\\1"))) {
    remarks.push_back({path, sentence});
  }
}

void collect(const Value& value, const Path& path, std::vector<Remark>& remarks) {
  static const Pattern wrapper(
      R"((?i)^_?(errors?|error_?(message|description)s?|details?|messages?|msg|issues|violations|reason|validation\w*|)"
      R"((non_?)?field_?errors|form_?errors|constraints|json|body)$)");
  static const Pattern remark_on_reply(
      "(?i)^(status|statusCode|code|type|title|timestamp|path|instance|trace\\w*|stack|name)$");
  if (remarks.size() >= most_remarks) return;
  if (value.is_text()) {
    // Zod's own message is its list of issues, as JSON.
    const auto inner = try_parse_json(value.as_text());
    if (inner && inner->is_list()) return collect(*inner, path, remarks);
    return add_sentences(value.as_text(), path, remarks);
  }
  if (value.is_list()) {
    for (const Value& item : value.as_list()) {
      collect(item, path, remarks);
    }
  }
  if (!value.is_map()) return;
  if (auto remark = read_entry(value)) return remarks.push_back(std::move(*remark));
  for (const auto& [key, member] : value.as_map()) {
    if (member.is_text() && remark_on_reply.occurs_in(key)) continue;
    Path deeper = path;
    // A request may well have a field that is called `message` or `body`.
    const bool is_field = member.is_list() && to_json(member).starts_with("[\"This field");
    if (is_field || !wrapper.occurs_in(key)) {
      std::ranges::copy(split_path(key), std::back_inserter(deeper));
    }
    collect(member, deeper, remarks);
  }
}

// The sent field that a sentence names first.
Path named_in(const std::string& sentence, const std::vector<Path>& sent) {
  static const Pattern word("([A-Za-z0-9]+)");
  constexpr std::size_t most_words_in_name = 4;
  const auto words = word.all(lower_ascii(sentence));
  for (std::size_t start = 0; start < words.size(); ++start) {
    Path longest;
    std::string joined;
    for (std::size_t end = start; end < std::min(words.size(), start + most_words_in_name); ++end) {
      joined += words[end];
      const auto found = std::ranges::find_if(sent, [&](const Path& path) {
        const std::string name = squeezed(path.back());
        // "from" and "to" are also how a range is put.
        const bool is_in_range = (name == "from" || name == "to") && end + 1 < words.size() &&
                                 Number::parse(words[end + 1]);
        return (name == joined || name == joined + "id") && !is_in_range;
      });
      if (found != sent.end()) longest = *found;
    }
    if (!longest.empty()) return longest;
  }
  return {};
}

// As it was sent, since some libraries report "FirstName" for "first_name".
Path as_sent(const Path& path, const std::vector<Path>& sent) {
  if (path.empty() || std::ranges::count(sent, path) > 0) return path;
  const auto found = std::ranges::find_if(sent, [&](const Path& other) {
    return (path.size() == 1 || path.size() == other.size()) &&
           squeezed(other.back()) == squeezed(path.back());
  });
  return found != sent.end() ? *found : path;
}

std::string take_place(Path& path) {
  static const Pattern place("^(body|query|querystring|header|headers)$");
  if (path.empty() || !place.occurs_in(path.front())) return "";
  const std::string word = path.front();
  path.erase(path.begin());
  if (word == "body") return "";
  return word.starts_with("query") ? "query" : "header";
}

void add_complaints(Remark remark, const std::vector<Path>& sent, std::vector<Complaint>& all) {
  static const Pattern leading_path(
      R"(^((?:body|querystring|headers)(?:[/.]\S+)?) (?:must|should))");
  if (remark.path.empty()) {
    remark.path = split_path(leading_path.first(remark.sentence).value_or(""));
  }
  const std::string place = take_place(remark.path);
  auto complaints = read_sentence(remark.sentence);
  if (!remark.choices.empty()) {
    complaints = {{.kind = Complaint::Kind::choices, .choices = remark.choices}};
  }
  static const Pattern names_a_member("required property|unknown field|Unrecognized key");
  for (Complaint& complaint : complaints) {
    Path path = remark.path;
    if (path.empty() || names_a_member.occurs_in(remark.sentence)) {
      path.insert(path.end(), complaint.path.begin(), complaint.path.end());
    }
    const bool is_located = !remark.path.empty() && complaint.kind == Complaint::Kind::missing;
    if (!is_located || path.size() == 1) path = as_sent(path, sent);
    complaint.path = path.empty() ? named_in(remark.sentence, sent) : path;
    if (!place.empty()) complaint.place = place;
    if (std::ranges::count(all, complaint) == 0) all.push_back(std::move(complaint));
  }
}

}  // namespace

Path split_path(const std::string& text) {
  static const Pattern part(R"(([^./\[\]$#]+))");
  return part.all(text);
}

std::string squeezed(const std::string& name) {
  static const Pattern separators("[^a-z0-9]");
  return separators.replace_all(lower_ascii(name), "");
}

std::vector<Complaint> read_complaints(const Answer& answer, const std::vector<Path>& sent) {
  constexpr std::size_t longest_page = 2000;
  std::vector<Remark> remarks;
  if (answer.body.is_null()) {
    add_sentences(shorten(answer.words(), longest_page), {}, remarks);
  } else {
    collect(answer.body, {}, remarks);
  }
  std::vector<Complaint> complaints;
  for (Remark& remark : remarks) {
    add_complaints(std::move(remark), sent, complaints);
  }
  std::ranges::stable_partition(complaints, [](const Complaint& complaint) {
    return complaint.kind != Complaint::Kind::unclear;
  });
  return complaints;
}

}  // namespace rook::mapper::trial
