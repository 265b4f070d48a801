#include "reading/words.h"
#include "routes/routes.h"

namespace rook::survey {
namespace {

Mention receiver_of(const Code& code, const Call& call) {
  return {&code, call.head[1], call.whole.begin};
}

// From here to the end of the top-level function.
Span rest_of_function(const Code& code, std::size_t offset) {
  return {offset, std::min(code.shape().find("\n}", offset), code.shape().size())};
}

std::vector<std::string> methods_of(const Code& code, const Call& call, const Excerpt& handler) {
  static const Pattern restriction(R"(^\s*\.\s*Methods\(([^)]*))");
  static const Pattern comparison(R"((?m)(?:\.Method\b|\bcase\b).*$)");
  if (is_method(call.head[2])) return {call.head[2]};
  const auto listed = restriction.extract(code.text({call.whole.end, code.text().size()}));
  std::string compared;
  for (const auto& match : comparison.find_all(handler.text())) {
    compared += match[0];
  }
  return methods_in(listed.empty() ? compared : listed);
}

// A variable that holds a router, or a call that makes one.
void mount_value(const RouteReading& reading, const Call& call, const std::string& value,
                 const std::string& prefix) {
  static const Pattern maker(R"(([\w.]+)\([^()]*\)$)");
  const auto& [codebase, code, table] = reading;
  const Mount mount{receiver_of(code, call), prefix};
  if (const auto function = codebase.find_definition(code, maker.extract(value))) {
    table.mount({function->code, "", function->span}, mount);
  } else if (const auto made = code.shape().rfind(value + " :=", call.whole.begin);
             made != std::string::npos) {
    table.mount({&code, value, rest_of_function(code, made)}, mount);
  }
}

void read_handlers(const RouteReading& reading) {
  static const Pattern registration(
      R"((\w[\w.]*)(?:\.With\(.*?\))?\.\s*((?i:get|post|put|patch|delete)|Handle|HandleFunc|Any)\()");
  static const Pattern target(R"(^(?:([A-Z]+) +)?(/.*|)$)");
  static const Pattern stripping(R"re(^http\.StripPrefix\("([^"]*)",\s*(.*)\)$)re");
  const auto& code = reading.code;
  for (const auto& call : code.calls(registration)) {
    if (call.arguments.size() < 2) continue;
    const auto written = reading.evaluate(call.arguments[0]);
    const auto match = written ? target.find(*written) : std::nullopt;
    if (!match || (call.head[1] == "http" && is_method(call.head[2]))) continue;
    if (const auto stripped = stripping.find(code.text(call.arguments[1]))) {
      mount_value(reading, call, (*stripped)[2], (*stripped)[1]);
      continue;
    }
    // Echo takes middleware after the handler, and Gin before it.
    const bool is_echo = contains(code.text(), "labstack/echo");
    const auto handler =
        reading.handler(is_echo ? call.arguments[1] : call.arguments.back(), call.whole);
    for (const auto& method :
         (*match)[1].empty() ? methods_of(code, call, handler) : std::vector{(*match)[1]}) {
      reading.table.add_route(receiver_of(code, call), method, (*match)[2], handler);
    }
  }
}

void read_groups(const RouteReading& reading) {
  static const Pattern group(R"((\w[\w.]*)\.(Group|PathPrefix|Route|Mount)\()");
  static const Pattern assigned(R"((\w+) :?= $)");
  static const Pattern passed(R"(([\w.]+)\($)");
  const auto& [codebase, code, table] = reading;
  for (const auto& call : code.calls(group)) {
    const auto prefix = reading.evaluate(code.argument(call, 0, ""));
    if (!prefix) continue;
    const Mount mount{receiver_of(code, call), *prefix};
    const auto before = code.shape({code.line_start(call.whole.begin), call.whole.begin});
    const auto last = call.arguments.back();
    if (call.head[2] == "Mount") {
      mount_value(reading, call, std::string(code.text(last)), *prefix);
    } else if (call.head[2] == "Route") {
      const auto function = reading.handler(last, last);
      table.mount({function.code, "", function.span}, mount);
    } else if (const auto name = assigned.extract(before); !name.empty()) {
      table.mount({&code, name, rest_of_function(code, call.whole.end)}, mount);
    } else if (const auto function = codebase.find_definition(code, passed.extract(before))) {
      table.mount({function->code, "", function->span}, mount);
    }
  }
}

// `orders.Register(v1)`: the function's routes are those of the router that it is handed.
void read_handovers(const RouteReading& reading) {
  static const Pattern statement(R"((?m)^[ \t]+([\w.]+)\()");
  static const Pattern router_type(
      R"(^\w+ \*?(gin\.(RouterGroup|IRouter)|echo\.Group|(chi|mux|fiber)\.Router))");
  static const Pattern uses_router(R"re(/(gin|echo|chi|mux|fiber)(/v\d+)?"|\.Group\()re");
  const auto& [codebase, code, table] = reading;
  if (!uses_router.occurs_in(code.text())) return;
  for (const auto& call : code.calls(statement)) {
    const auto function = codebase.find_definition(code, call.head[1]);
    if (!function) continue;
    const auto name = function->text().find(last_member(call.head[1]) + "(");
    if (name == std::string_view::npos) continue;
    const auto parameters =
        function->code->parts(function->span.begin + function->text().find('(', name));
    for (std::size_t index = 0; index < std::min(parameters.size(), call.arguments.size());
         ++index) {
      const std::string router(code.text(call.arguments[index]));
      if (contains(router, "(") || !router_type.occurs_in(function->code->text(parameters[index])))
        continue;
      table.mount({function->code, "", function->span}, {{&code, router, call.whole.begin}});
    }
  }
}

}  // namespace

void read_go_routes(const RouteReading& reading) {
  read_groups(reading);
  read_handovers(reading);
  read_handlers(reading);
}

}  // namespace rook::survey
