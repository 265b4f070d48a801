#include "reading/words.h"
#include "routes/routes.h"

namespace rook::survey {
namespace {

Mention receiver_of(const RouteReading& reading, const Call& call) {
  // A blueprint is often made in one file and given its routes in another.
  const auto symbol = reading.codebase.trace(reading.code, call.head[1]);
  if (symbol.code == nullptr) return {&reading.code, call.head[1], 0};
  return {symbol.code, symbol.name, 0};
}

void add_view(const RouteReading& reading, const Call& call, const std::string& path,
              const Excerpt& view, bool is_class) {
  const auto router = receiver_of(reading, call);
  if (is_class) {
    for (const auto& [name, member] : members_of(view)) {
      if (is_method(name)) reading.table.add_route(router, name, path, member);
    }
    return;
  }
  const auto listed = reading.code.named(call.arguments, "methods");
  const auto verb = last_member(call.head[2]);
  for (const auto& method :
       methods_in(listed ? reading.code.text(*listed) : "", {is_method(verb) ? verb : "GET"})) {
    reading.table.add_route(router, method, path, view);
  }
}

void read_decorators(const RouteReading& reading) {
  static const Pattern decorator(R"(@([\w.]+)\.(get|post|put|patch|delete|route|api_route)\()");
  static const Pattern definition(R"((?m)^[ \t]*(?:async )?(def|class) )");
  for (const auto& call : reading.code.calls(decorator)) {
    const auto path = reading.evaluate(reading.code.argument(call, 0, "path"));
    if (!path || (!path->empty() && !path->starts_with('/'))) continue;
    const Excerpt view{&reading.code, reading.code.block_from(call.whole.begin)};
    add_view(reading, call, *path, view, definition.extract(view.text()) == "class");
  }
}

void read_registrations(const RouteReading& reading) {
  static const Pattern registration(
      R"(([\w.]+)\.(?:add_(url_rule|api_route|route|resource|get|post|put|patch|delete))\()");
  for (const auto& call : reading.code.calls(registration)) {
    if (call.arguments.size() < 2) continue;
    const auto view_func = reading.code.named(call.arguments, "view_func");
    auto view_at = call.arguments[call.head[2] == "url_rule" && call.arguments.size() > 2 ? 2 : 1];
    if (call.head[2] == "resource") view_at = call.arguments[0];
    const auto view = reading.handler(view_func.value_or(view_at), call.whole);
    for (const auto& argument : call.arguments) {
      const auto path = reading.evaluate(argument);
      if (!path || !path->starts_with('/')) continue;
      add_view(reading, call, *path, view, view.text().starts_with("class "));
    }
  }
}

std::optional<std::string> prefix_in(const RouteReading& reading, const Call& call) {
  for (const auto* key : {"prefix", "url_prefix", "path"}) {
    if (auto prefix = reading.evaluate(reading.code.named(call.arguments, key))) return prefix;
  }
  return std::nullopt;
}

void read_routers(const RouteReading& reading) {
  static const Pattern router(
      R"((\w+)(?:: ?[\w.]+)? ?= ?[\w.]*(?:Router|Blueprint|Namespace|Api)\()");
  for (const auto& call : reading.code.calls(router)) {
    if (const auto prefix = prefix_in(reading, call)) {
      reading.table.set_prefix({&reading.code, call.head[1], reading.code.whole()}, *prefix);
    }
  }
}

void read_mounts(const RouteReading& reading) {
  static const Pattern mounting(
      R"(([\w.]+)\.(include_router|register_blueprint|add_namespace|mount|add_router)\()");
  for (const auto& call : reading.code.calls(mounting)) {
    const bool prefix_is_first = is_one_of(call.head[2], {"mount", "add_router"});
    const auto child = reading.code.argument(call, prefix_is_first ? 1 : 0, "router");
    if (!child) continue;
    const auto symbol =
        reading.codebase.trace(reading.code, std::string(reading.code.text(*child)));
    if (symbol.code == nullptr) continue;
    const auto prefix =
        prefix_is_first ? reading.evaluate(call.arguments[0]) : prefix_in(reading, call);
    const bool replaces =
        prefix && is_one_of(call.head[2], {"register_blueprint", "add_namespace"});
    reading.table.mount({symbol.code, symbol.name, symbol.code->whole()},
                        {receiver_of(reading, call), prefix.value_or(""), replaces});
  }
}

}  // namespace

void read_decorated_routes(const RouteReading& reading) {
  read_routers(reading);
  read_mounts(reading);
  read_decorators(reading);
  read_registrations(reading);
}

}  // namespace rook::survey
