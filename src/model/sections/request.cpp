#include "sections/request.h"

#include <fmt/format.h>

#include <algorithm>

#include "rook/support/text.h"
#include "sections/code.h"
#include "sections/naming.h"
#include "sections/values.h"

namespace rook::model {
namespace {

constexpr std::string_view blanks = " \t\n";

bool is_method(std::string_view word) {
  return !word.empty() &&
         word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ-_") == std::string_view::npos;
}

bool has_literal_control_character(const expr::Template& text) {
  return std::ranges::any_of(text.parts(), [](const expr::Template::Part& part) {
    return !part.expression && has_control_character(part.text);
  });
}

void check_target(Context& context, const Node& node, std::size_t start,
                  const expr::Template& target) {
  const auto& source = target.source();
  if (source.starts_with("http://") || source.starts_with("https://")) {
    context.report_within(node, start, "a request names a path, not a whole URL",
                          "remove the scheme and host; rook knows where the app listens");
  } else if (!source.starts_with('/') && !target.is_single_expression()) {
    context.report_within(node, start, "the path does not start with '/'",
                          "add the '/', or make the whole target one {{ template }}");
  } else if (has_literal_control_character(target)) {
    context.report_within(node, start, "the path holds a line break or a control character",
                          "write it on one line");
  }
}

std::vector<Entry> pair_entries(Context& context, const Node* node) {
  return entries_of(context, node, R"({qty: "{{ params.qty }}"})");
}

expr::Template read_entry_name(Context& context, const Entry& entry, const Place& place) {
  if (entry.key->is_null()) return expr::Template::parse(entry.name());
  return read_template(context, &*entry.key, place).value_or(expr::Template());
}

// What its expressions give is checked when the request is filled in.
bool may_be_header_name(const expr::Template& name) {
  return std::ranges::all_of(name.parts(), [](const expr::Template::Part& part) {
    return part.expression || is_header_name(part.text);
  });
}

TemplateNamed<ValueTemplate> read_pairs(Context& context, const Node* node, const Place& place) {
  TemplateNamed<ValueTemplate> pairs;
  for (const auto& entry : pair_entries(context, node)) {
    auto name = read_entry_name(context, entry, place);
    pairs.emplace_back(std::move(name), read_value_template(context, *entry.value, place));
  }
  return pairs;
}

MultipartField read_multipart_field(Context& context, const Entry& entry, const Place& place) {
  if (!entry.value->is_map()) return {.content = read_value_template(context, *entry.value, place)};

  const Fields fields(context, *entry.value, *entry.key, {"filename", "content", "content_type"});
  MultipartField field{.filename = read_template(context, fields.find("filename"), place),
                       .content_type = read_template(context, fields.find("content_type"), place)};
  if (const auto* content = fields.require("content", "hello")) {
    field.content = read_value_template(context, *content, place);
  }
  return field;
}

void read_body(Context& context, const Fields& fields, const Place& place, Request& request) {
  const auto key = fields.at_most_one({"json", "form", "multipart", "body"});
  const auto* node = fields.find(key);
  if (key == "form") {
    request.body_kind = Request::BodyKind::form;
    request.form = read_pairs(context, node, place);
  } else if (key == "multipart") {
    request.body_kind = Request::BodyKind::multipart;
    for (const auto& entry : pair_entries(context, node)) {
      auto name = read_entry_name(context, entry, place);
      request.multipart.emplace_back(std::move(name), read_multipart_field(context, entry, place));
    }
  } else if (key == "body" && !node->has_text()) {
    context.report_kind(*node, "text", "to send JSON, write 'json' in place of 'body'");
  } else if (key == "body") {
    request.body_kind = Request::BodyKind::text;
    request.text = read_template(context, node, place).value_or(expr::Template());
  } else if (const auto* json = fields.entry("json")) {
    // Null is a JSON value too.
    request.body_kind = Request::BodyKind::json;
    request.json = read_value_template(context, *json->value, place);
  }
}

}  // namespace

std::vector<std::string> request_keys(const std::vector<std::string>& more) {
  std::vector<std::string> keys{"request", "query",     "headers", "json",
                                "form",    "multipart", "body",    "ok"};
  keys.insert(keys.end(), more.begin(), more.end());
  return keys;
}

Request read_request_line(Context& context, const Entry& entry, const Place& place) {
  const auto& node = *entry.value;
  const auto& line = node.text;
  Request request{.method = line.substr(0, line.find_first_of(blanks)),
                  .position = context.position_of(*entry.key)};
  const auto start = line.find_first_not_of(blanks, request.method.size());
  if (!node.has_text() || start == std::string::npos || !is_method(request.method)) {
    context.report_kind(node, "a method in capitals and a path", "for example: POST /orders");
    return request;
  }
  const auto end = line.find_last_not_of(blanks) + 1;
  if (const auto target = read_template(context, &node, place, start, end)) {
    check_target(context, node, start, *target);
    request.target = *target;
  }
  return request;
}

TemplateNamed<expr::Template> read_headers(Context& context, const Node* node, const Place& place) {
  TemplateNamed<expr::Template> headers;
  for (const auto& entry : entries_of(context, node, "{Accept: application/json}")) {
    const auto name = read_entry_name(context, entry, place);
    if (entry.name().empty() || !may_be_header_name(name)) {
      context.report(*entry.key, fmt::format("'{}' is not a valid header name", entry.name()),
                     "use letters, digits and dashes");
    }
    const auto value = read_template(context, entry.value.get(), place);
    if (!value) continue;
    if (has_literal_control_character(*value)) {
      context.report(*entry.value, "a header cannot hold a line break or a control character",
                     "write it on one line; a block needs '>-'");
    }
    headers.emplace_back(name, *value);
  }
  return headers;
}

Request read_request(Context& context, const Fields& fields, const Place& place) {
  Request request;
  if (fields.require("request", "GET /path") != nullptr) {
    request = read_request_line(context, *fields.entry("request"), place);
  }
  request.query = read_pairs(context, fields.find("query"), place);
  request.headers = read_headers(context, fields.find("headers"), place);
  read_body(context, fields, place, request);
  request.ok = read_expression(context, fields.find("ok"), place.after_response());
  return request;
}

}  // namespace rook::model
