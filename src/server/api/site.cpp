#include <fmt/format.h>

#include <charconv>
#include <cstdio>
#include <map>

#include "api/routes.h"
#include "bundled.h"
#include "rook/support/text.h"
#include "rook/value/json.h"

namespace rook::server {
namespace {

http::Reply error_reply(const Refusal& refusal) {
  http::Reply reply =
      json_reply(Value::Map{{"error", refusal.what()}, {"hint", refusal.hint()}}, refusal.status());
  if (refusal.status() == 401) reply.headers.emplace_back("WWW-Authenticate", "Bearer");
  return reply;
}

http::Reply refuse(int status, const std::string& reason) {
  if (status != 500) return error_reply({status, reason});
  std::fprintf(stderr, "error: %s\n", printable(reason).c_str());
  return error_reply({status, "the server failed", "Its operator can see why."});
}

std::optional<std::vector<std::string>> match(std::string_view pattern, std::string_view path) {
  std::vector<std::string> values;
  for (auto star = pattern.find('*'); star != std::string_view::npos; star = pattern.find('*')) {
    if (!path.starts_with(pattern.substr(0, star))) return std::nullopt;
    path.remove_prefix(star);
    pattern.remove_prefix(star + 1);
    path.remove_prefix(values.emplace_back(path.substr(0, path.find('/'))).size());
  }
  return path == pattern ? std::optional(values) : std::nullopt;
}

std::optional<http::Reply> file_reply(const std::string& path) {
  static const std::map<std::string, std::string> types{{".html", "text/html; charset=utf-8"},
                                                        {".css", "text/css; charset=utf-8"},
                                                        {".js", "text/javascript; charset=utf-8"},
                                                        {".json", "application/json"},
                                                        {".svg", "image/svg+xml"},
                                                        {".png", "image/png"},
                                                        {".ico", "image/x-icon"}};
  std::string name = path == "/" ? "web/index.html" : "web" + path;
  if (path == "/openapi.json") name = "openapi.json";
  const auto content = find_served_file(name);
  const auto type = types.find(std::filesystem::path(name).extension());
  if (!content || type == types.end()) return std::nullopt;
  return http::Reply{.content_type = type->second, .body = std::string(*content)};
}

std::vector<Route> all_routes() {
  std::vector<Route> routes;
  for (const auto& part : {session_routes(), catalog_routes(), run_routes(), result_routes()}) {
    routes.insert(routes.end(), part.begin(), part.end());
  }
  return routes;
}

http::Reply dispatch(Services& services, const http::Incoming& request) {
  static const std::vector<Route> routes = all_routes();
  services.gate.check_site(request);
  std::string allowed;
  for (const Route& route : routes) {
    auto values = match(route.path, request.path);
    if (!values) continue;
    if (request.method == route.method) {
      const Session session = route.is_public ? Session{} : services.gate.admit(request);
      return route.answer({services, request, std::move(*values), session});
    }
    allowed += (allowed.empty() ? "" : ", ") + std::string(route.method);
  }
  if (auto entry = enter_by_link(services, request)) return std::move(*entry);
  if (auto file = file_reply(request.path)) {
    if (request.method == "GET") return std::move(*file);
    allowed = "GET";
  }
  if (allowed.empty()) {
    throw Refusal(404, "there is nothing at this address", "/openapi.json lists the routes.");
  }
  http::Reply reply = error_reply({405, "this address takes only " + allowed});
  reply.headers.emplace_back("Allow", allowed);
  return reply;
}

}  // namespace

Fields Call::body() const {
  // A form on another site cannot send this type.
  if (!lower_ascii(request.header("content-type")).starts_with("application/json")) {
    throw Refusal(415, "the body must be JSON, sent as application/json");
  }
  return Fields::parse(request.body);
}

Run Call::run() const {
  auto run = services.store.find(session.account.id, path_values.at(0));
  if (!run) throw Refusal(404, "you have no such run");
  return std::move(*run);
}

http::Reply json_reply(const Value& body, int status) {
  return {status, "application/json", to_valid_utf8(to_json(body)) + "\n"};
}

std::int64_t parse_count(const std::string& name, const std::string& text, std::int64_t low,
                         std::int64_t high) {
  std::int64_t number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc{} || stop != end || number < low || number > high) {
    throw Refusal(400, fmt::format("'{}' must be a whole number from {} to {}", name, low, high));
  }
  return number;
}

http::Listener::Settings make_site(Services& services) {
  constexpr std::size_t threads_for_the_rest = 64;
  const auto answer = [&services](const http::Incoming& request) {
    try {
      return dispatch(services, request);
    } catch (const Refusal& refusal) {
      return error_reply(refusal);
    }
  };
  return {.threads = max_streams + threads_for_the_rest,
          .headers = {{"Content-Security-Policy",
                       "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
                       "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; "
                       "frame-ancestors 'none'"},
                      {"X-Content-Type-Options", "nosniff"},
                      {"Cross-Origin-Resource-Policy", "same-origin"},
                      {"Referrer-Policy", "same-origin"},
                      {"Cache-Control", "no-store"}},
          .answer = answer,
          .refuse = refuse};
}

}  // namespace rook::server
