#include <algorithm>
#include <array>

#include "reading/words.h"
#include "routes/routes.h"

namespace rook::survey {
namespace {

// What Django REST Framework's generic views and view sets can do.
struct Operation {
  std::string_view name;
  std::string_view in_base_class;
  std::string_view method;
  bool is_detail;
};

constexpr std::array operations{Operation{"list", "List", "GET", false},
                                Operation{"create", "Create", "POST", false},
                                Operation{"retrieve", "Retrieve", "GET", true},
                                Operation{"update", "Update", "PUT", true},
                                Operation{"partial_update", "Update", "PATCH", true},
                                Operation{"destroy", "Destroy", "DELETE", true}};

// The member that does it, or the whole class where a base class does.
std::optional<Excerpt> find_operation(const Excerpt& view, const Operation& operation) {
  static const Pattern heading(R"(^class \w+\(([^)]*))");
  for (const auto& [name, member] : members_of(view)) {
    if (name == operation.name) return member;
  }
  const auto bases = heading.extract(view.text());
  const bool inherited = contains(bases, "ReadOnlyModelViewSet") ? operation.method == "GET"
                                                                 : contains(bases, "ModelViewSet");
  if (inherited || contains(bases, operation.in_base_class)) return view;
  return std::nullopt;
}

std::string decorators_above(const Excerpt& function) {
  const auto& code = *function.code;
  auto begin = code.line_start(function.span.begin);
  while (begin > 0) {
    const auto above = code.line_start(begin - 1);
    if (!trim(code.text({above, begin})).starts_with('@')) break;
    begin = above;
  }
  return std::string(code.text({begin, function.span.begin}));
}

void add_view(const RouteReading& reading, const Call& call, const std::string& path) {
  const Mention router{&reading.code, "", call.whole.begin};
  const auto view = reading.handler(call.arguments[1], call.whole);
  if (!view.text().starts_with("class ")) {
    static const Pattern comparison(R"(request\.method.*)");
    auto compared = methods_in("");
    for (const auto& match : comparison.find_all(view.text())) {
      for (const auto& method : methods_in(match[0])) {
        add_once(compared, method);
      }
    }
    for (const auto& method : methods_in(decorators_above(view), compared)) {
      reading.table.add_route(router, method, path, view);
    }
    return;
  }
  for (const auto& [name, member] : members_of(view)) {
    if (is_method(name)) reading.table.add_route(router, name, path, member);
  }
  const auto bound = reading.code.text(call.arguments[1]);
  for (const auto& operation : operations) {
    // A view set's as_view() is told which operations this path has.
    if (contains(bound, "{") && !contains(bound, operation.name)) continue;
    if (const auto member = find_operation(view, operation)) {
      reading.table.add_route(router, std::string(operation.method), path, *member);
    }
  }
}

std::optional<RouterScope> find_included(const RouteReading& reading, Span argument) {
  static const Pattern module(R"(^include\(\s*\(?\s*["']([\w.]+))");
  static const Pattern router(R"(^(?:include\(\s*\(?\s*)?([\w.]+)\.urls\b)");
  static const Pattern variable(R"(^include\(\s*\(?\s*([\w.]+))");
  const auto& [codebase, code, table] = reading;
  const auto text = code.text(argument);
  if (const Code* urls = codebase.find_module(code, module.extract(text));
      urls != nullptr && module.occurs_in(text)) {
    return RouterScope{urls, "", urls->whole()};
  }
  const auto name = router.occurs_in(text) ? router.extract(text) : variable.extract(text);
  if (name.empty()) return RouterScope{&code, "", argument};
  const auto symbol = codebase.trace(code, name);
  if (symbol.code == nullptr) return std::nullopt;
  const auto list = symbol.code->shape().find("\n" + symbol.name + " = [");
  if (list != std::string::npos)
    return RouterScope{symbol.code, "", symbol.code->item_from(list + 1)};
  return RouterScope{symbol.code, symbol.name, symbol.code->whole()};
}

void read_paths(const RouteReading& reading) {
  static const Pattern entry(R"(\b(?:re_path|path|url)\()");
  for (const auto& call : reading.code.calls(entry)) {
    const auto path = reading.evaluate(reading.code.argument(call, 0, "route"));
    if (!path || call.arguments.size() < 2) continue;
    const auto target = reading.code.text(call.arguments[1]);
    if (!target.starts_with("include(") && !target.ends_with(".urls")) {
      add_view(reading, call, *path);
    } else if (const auto included = find_included(reading, call.arguments[1])) {
      reading.table.mount(*included, {{&reading.code, "", call.whole.begin}, *path});
    }
  }
}

void add_extra_actions(const RouteReading& reading, const Mention& router, const Excerpt& view_set,
                       const std::string& list_path) {
  static const Pattern action(R"(@action\()");
  static const Pattern function(R"(def (\w+))");
  const auto& code = *view_set.code;
  for (const auto& call : code.calls(action, view_set.span)) {
    const Excerpt member{&code, code.block_from(call.whole.begin)};
    const auto detail = code.named(call.arguments, "detail");
    const auto name = reading.codebase.evaluate(code, code.named(call.arguments, "url_path"));
    const auto path = list_path + (detail && code.text(*detail) == "True" ? "{pk}/" : "") +
                      name.value_or(function.extract(member.text())) + "/";
    const auto listed = code.named(call.arguments, "methods");
    for (const auto& method : methods_in(listed ? code.text(*listed) : "")) {
      reading.table.add_route(router, method, path, member);
    }
  }
}

void read_view_sets(const RouteReading& reading) {
  static const Pattern registration(R"((\w+)\.register\()");
  for (const auto& call : reading.code.calls(registration)) {
    const auto prefix = reading.evaluate(reading.code.argument(call, 0, "prefix"));
    if (!prefix || call.arguments.size() < 2) continue;
    const auto view_set = reading.handler(call.arguments[1], call.whole);
    const Mention router{&reading.code, call.head[1], call.whole.begin};
    for (const auto& operation : operations) {
      if (const auto member = find_operation(view_set, operation)) {
        reading.table.add_route(router, std::string(operation.method),
                                *prefix + (operation.is_detail ? "/{pk}/" : "/"), *member);
      }
    }
    add_extra_actions(reading, router, view_set, *prefix + "/");
  }
}

}  // namespace

void read_django_routes(const RouteReading& reading) {
  const auto& shape = reading.code.shape();
  if (contains(shape, "urlpatterns")) read_paths(reading);
  if (contains(shape, "Router(")) read_view_sets(reading);
}

}  // namespace rook::survey
