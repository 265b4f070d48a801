#include "reading/words.h"
#include "routes/routes.h"

namespace rook::survey {
namespace {

std::optional<std::string> path_in(const RouteReading& reading, const Call& call) {
  if (call.arguments.empty()) return std::nullopt;
  auto path = reading.evaluate(call.arguments[0]);
  return path && (path->empty() || path->starts_with('/')) ? path : std::nullopt;
}

std::optional<Span> option(const Code& code, Span object, std::string_view key) {
  if (code.shape()[object.begin] != '{') return std::nullopt;
  return code.named(code.parts(object.begin), key);
}

Excerpt handler_of(const RouteReading& reading, const Call& call) {
  const auto last = call.arguments.back();
  return reading.handler(option(reading.code, last, "handler").value_or(last), call.whole);
}

// `api.post("/orders", order)` may as well be a client's request, whose answer is then used.
bool is_request(const Code& code, const Call& call) {
  static const Pattern client(R"((?i)^(axios|https?|\w*client|request|agent|ky|got|cy|\$)$)");
  static const Pattern uses_answer(R"((\bawait|\breturn|=>?)\s*$)");
  static const Pattern takes_request(R"(\(\s*_?(req|request|ctx|c)\b)");
  if (client.occurs_in(last_member(call.head[1]))) return true;
  return uses_answer.occurs_in(code.shape({code.line_start(call.whole.begin), call.whole.begin})) &&
         !takes_request.occurs_in(code.shape(call.whole));
}

// The `.get(...)` and its like that follow a call, each with a path unless `shared_path` is set.
void read_chain(const RouteReading& reading, const Call& first,
                const std::optional<std::string>& shared_path) {
  static const Pattern link(R"(^\s*\.(\w+)\()");
  const auto& code = reading.code;
  const Mention router{&code, first.head[1], first.whole.begin};
  for (auto end = first.whole.end;;) {
    const auto links = code.calls(link, {end, code.text().size()});
    if (links.empty()) return;
    auto call = links.front();
    call.whole.begin = call.head.end - 1;
    end = call.whole.end;
    const auto path = shared_path ? shared_path : path_in(reading, call);
    if (!path || call.arguments.empty() || !is_method(call.head[1])) continue;
    reading.table.add_route(router, call.head[1], *path, handler_of(reading, call));
  }
}

void read_verbs(const RouteReading& reading) {
  static const Pattern verb(R"(([\w$][\w$.]*)\s*\.(get|post|put|patch|delete)(?:<[^()]*>)?\()");
  for (const auto& call : reading.code.calls(verb)) {
    const auto path = path_in(reading, call);
    if (!path || call.arguments.size() < 2 || is_request(reading.code, call)) continue;
    reading.table.add_route({&reading.code, call.head[1], call.whole.begin}, call.head[2], *path,
                            handler_of(reading, call));
    read_chain(reading, call, std::nullopt);
  }
}

void read_route_calls(const RouteReading& reading) {
  static const Pattern route(R"(([\w$][\w$.]*)\s*\.route(?:<[^()]*>)?\()");
  const auto& code = reading.code;
  for (const auto& call : code.calls(route)) {
    if (call.arguments.size() != 1) continue;
    if (const auto path = path_in(reading, call)) read_chain(reading, call, path);
    auto url = option(code, call.arguments[0], "url");
    if (!url) url = option(code, call.arguments[0], "path");
    const auto methods = option(code, call.arguments[0], "method");
    const auto path = reading.evaluate(url);
    if (!path || !methods) continue;
    for (const auto& method : methods_in(code.text(*methods), {})) {
      reading.table.add_route({&code, call.head[1], call.whole.begin}, method, *path,
                              handler_of(reading, call));
    }
  }
}

std::optional<RouterScope> find_mounted(const RouteReading& reading, Span argument) {
  static const Pattern loaded(R"(^(?:await )?(?:require|import)\(['"]([^'"]+))");
  static const Pattern is_inline(R"(^(async\b|function\b|\(|\w+ ?=>))");
  static const Pattern name(R"(^([\w$.]+?)(?:\.routes)?(?:$|\())");
  const auto& [codebase, code, table] = reading;
  const auto text = code.text(argument);
  if (is_inline.occurs_in(text)) return RouterScope{&code, "", argument};
  if (!name.occurs_in(text) && !loaded.occurs_in(text)) return std::nullopt;
  const auto symbol = loaded.occurs_in(text)
                          ? Symbol{codebase.find_module(code, loaded.extract(text)), ""}
                          : codebase.trace(code, name.extract(text));
  if (symbol.code == nullptr) return std::nullopt;
  if (!symbol.name.empty()) {
    const auto function = codebase.find_definition(*symbol.code, symbol.name);
    if (function && function->code == symbol.code)
      return RouterScope{symbol.code, "", function->span};
  }
  const bool is_variable =
      symbol.code == &code || contains(symbol.code->shape(), symbol.name + ".");
  return RouterScope{symbol.code, is_variable ? symbol.name : "", symbol.code->whole()};
}

// @fastify/autoload gives the plug-ins of each folder that folder's name as their prefix.
void read_autoload(const RouteReading& reading, const Call& call, Span dir) {
  static const Pattern literal(R"(['"]([\w./-]+)['"])");
  static const Pattern prefix(R"(prefix: ?['"]([^'"]+))");
  const auto& code = reading.code;
  const auto root = in_folder(folder_of(code.name()), literal.extract(code.text(dir)));
  const auto outer = prefix.extract(code.text(call.whole));
  for (const auto& plugin : reading.codebase.files()) {
    if (&plugin == &code || !is_within(plugin.name(), root)) continue;
    const auto inner = folder_of(relative_to(plugin.name(), root));
    reading.table.mount({&plugin, "", plugin.whole()},
                        {{&code, call.head[1], call.whole.begin}, join({outer, inner}, "/")});
  }
}

void read_node_mounts(const RouteReading& reading) {
  static const Pattern mounting(R"(([\w$][\w$.]*|\))\s*\.(use|route|register)\()");
  const auto& code = reading.code;
  for (const auto& call : code.calls(mounting)) {
    if (call.arguments.empty()) continue;
    const bool is_plugin = call.head[2] == "register";
    if (const auto dir = option(code, call.arguments.back(), "dir"); dir && is_plugin) {
      read_autoload(reading, call, *dir);
      continue;
    }
    const auto prefix = is_plugin ? reading.evaluate(option(code, call.arguments.back(), "prefix"))
                                  : path_in(reading, call);
    const auto child =
        find_mounted(reading, call.arguments[is_plugin ? 0 : call.arguments.size() - 1]);
    if (!child) continue;
    reading.table.mount(*child, {{&code, call.head[1], call.whole.begin}, prefix.value_or("")});
  }
}

void read_node_routers(const RouteReading& reading) {
  static const Pattern router(R"(([\w$]+) ?= ?new \w*Router\()");
  const auto& code = reading.code;
  for (const auto& call : code.calls(router)) {
    if (call.arguments.empty()) continue;
    if (const auto prefix = reading.evaluate(option(code, call.arguments[0], "prefix"))) {
      reading.table.set_prefix({&code, call.head[1], code.whole()}, *prefix);
    }
  }
}

}  // namespace

void read_node_routes(const RouteReading& reading) {
  read_node_routers(reading);
  read_node_mounts(reading);
  read_verbs(reading);
  read_route_calls(reading);
}

}  // namespace rook::survey
