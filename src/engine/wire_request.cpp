#include "wire_request.h"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>

#include "rook/support/random.h"
#include "rook/support/text.h"
#include "rook/value/json.h"

namespace rook::engine {
namespace {

using BodyKind = model::Request::BodyKind;

auto find_header(http::Headers& headers, const char* name) {
  return std::ranges::find_if(
      headers, [&](const auto& header) { return strcasecmp(header.first.c_str(), name) == 0; });
}

void add_default_header(http::Headers& headers, const char* name, const std::string& value) {
  if (find_header(headers, name) == headers.end()) headers.emplace_back(name, value);
}

void set_headers(http::Headers& headers, const model::TemplateNamed<expr::Template>& templates,
                 const expr::Scope& scope) {
  for (const auto& [name_template, value_template] : templates) {
    const std::string name = name_template.render(scope);
    if (!model::is_header_name(name)) {
      throw Error(fmt::format("'{}' is not a valid header name", name),
                  "use letters, digits and dashes");
    }
    const Value value = value_template.evaluate(scope);
    if (const auto earlier = find_header(headers, name.c_str()); earlier != headers.end()) {
      headers.erase(earlier);
    }
    if (value.is_null()) continue;
    headers.emplace_back(name, to_plain_text(value));
    if (has_control_character(headers.back().second)) {
      throw Error(fmt::format("the value for the header {} holds a control character", name),
                  "send such a value in the body or the query");
    }
  }
}

std::string encode_path_value(const std::string& text) {
  // Left as they are, these would name another path.
  if (text == ".") return "%2E";
  if (text == "..") return "%2E%2E";
  return http::percent_encode(text);
}

std::string whole_target(const std::string& link, const http::Endpoint& endpoint) {
  const auto target = link.starts_with('/') ? link : http::target_within(endpoint, link);
  if (!target) {
    throw Error(
        fmt::format("'{}' is neither a path nor a URL of the app", link),
        fmt::format("a target that is one template must start with / or {}", endpoint.origin()));
  }
  return http::encode_unsafe(target->substr(0, target->find('#')));
}

std::string fill_in_target(const expr::Template& target, const expr::Scope& scope,
                           const Envelope& envelope) {
  if (target.is_single_expression()) return whole_target(target.render(scope), envelope.endpoint);
  std::string path = envelope.endpoint.path_prefix + envelope.base_path;
  for (const auto& part : target.parts()) {
    path += part.expression ? encode_path_value(to_plain_text(part.expression->evaluate(scope)))
                            : part.text;
  }
  return http::encode_unsafe(path);
}

// A null leaves its key out, and a list repeats it.
std::vector<std::string> values_for_key(const Value& value) {
  std::vector<std::string> texts;
  for (const Value& item : value.is_list() ? value.as_list() : Value::List{value}) {
    if (!item.is_null()) texts.push_back(to_plain_text(item));
  }
  return texts;
}

std::string encode_pairs(const model::TemplateNamed<model::ValueTemplate>& pairs,
                         const expr::Scope& scope) {
  std::string encoded;
  for (const auto& [name, value] : pairs) {
    for (const auto& text : values_for_key(value.evaluate(scope))) {
      if (!encoded.empty()) encoded += '&';
      encoded += http::percent_encode(name.render(scope)) + '=' + http::percent_encode(text);
    }
  }
  return encoded;
}

// As browsers do it.
std::string quote_disposition(std::string_view text) {
  std::string quoted = "\"";
  for (const char byte : text) {
    const bool special = byte == '"' || byte == '\r' || byte == '\n';
    quoted += special ? fmt::format("%{:02X}", static_cast<int>(byte)) : std::string(1, byte);
  }
  return quoted + '"';
}

std::string part_headers(const std::string& name, const model::MultipartField& field,
                         const expr::Scope& scope) {
  std::string headers = "Content-Disposition: form-data; name=" + quote_disposition(name);
  if (field.filename) headers += "; filename=" + quote_disposition(field.filename->render(scope));
  if (field.content_type || field.filename) {
    const std::string type =
        field.content_type ? field.content_type->render(scope) : "application/octet-stream";
    if (has_control_character(type)) {
      throw Error(fmt::format("the content type of '{}' holds a control character", name));
    }
    headers += "\r\nContent-Type: " + type;
  }
  return headers;
}

void fill_in_multipart(const model::Request& request, const expr::Scope& scope,
                       http::Request& wire) {
  const std::string boundary = "rook-" + unique_token() + unique_token();
  for (const auto& [name, field] : request.multipart) {
    for (const auto& content : values_for_key(field.content.evaluate(scope))) {
      wire.body += fmt::format("--{}\r\n{}\r\n\r\n{}\r\n", boundary,
                               part_headers(name.render(scope), field, scope), content);
    }
  }
  wire.body += fmt::format("--{}--\r\n", boundary);
  add_default_header(wire.headers, "Content-Type", "multipart/form-data; boundary=" + boundary);
}

void fill_in_body(const model::Request& request, const expr::Scope& scope, http::Request& wire) {
  switch (request.body_kind) {
    case BodyKind::none:
      break;
    case BodyKind::json:
      wire.body = to_json(request.json.evaluate(scope));
      add_default_header(wire.headers, "Content-Type", "application/json");
      break;
    case BodyKind::form:
      wire.body = encode_pairs(request.form, scope);
      add_default_header(wire.headers, "Content-Type", "application/x-www-form-urlencoded");
      break;
    case BodyKind::multipart:
      fill_in_multipart(request, scope, wire);
      break;
    case BodyKind::text:
      wire.body = request.text.render(scope);
      add_default_header(wire.headers, "Content-Type", "text/plain; charset=utf-8");
      break;
  }
}

}  // namespace

http::Request fill_in(const model::Request& request, const expr::Scope& scope,
                      const Envelope& envelope) {
  http::Request wire{.method = request.method,
                     .target = fill_in_target(request.target, scope, envelope)};
  if (const std::string query = encode_pairs(request.query, scope); !query.empty()) {
    wire.target += (wire.target.find('?') == std::string::npos ? '?' : '&') + query;
  }
  if (envelope.jar != nullptr && !envelope.jar->cookies().empty()) {
    wire.headers.emplace_back("Cookie", envelope.jar->header(wire.target));
  }
  if (envelope.actor_headers != nullptr) set_headers(wire.headers, *envelope.actor_headers, scope);
  set_headers(wire.headers, request.headers, scope);
  fill_in_body(request, scope, wire);
  return wire;
}

std::string unique_token() {
  // Tokens ignore the seed: a replay must not collide with rows that an earlier run left behind.
  thread_local Random random(unpredictable_seed());
  constexpr std::string_view alphabet = "abcdefghijklmnopqrstuvwxyz0123456789";
  constexpr std::size_t letters = 26;
  std::string token(12, ' ');
  for (char& symbol : token) {
    symbol = random.pick(alphabet);
  }
  token.front() = random.pick(alphabet.substr(0, letters));
  // The sure digit tells a token from a word, such as a status, when it comes back in a reading.
  token[1] = random.pick(alphabet.substr(letters));
  return token;
}

}  // namespace rook::engine
