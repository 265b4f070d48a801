#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "routes/route_table.h"

namespace rook::survey {

std::vector<Route> find_routes(const Codebase& codebase);

// What each of the readers below works on.
struct RouteReading {
  const Codebase& codebase;
  const Code& code;
  RouteTable& table;

  std::optional<std::string> evaluate(std::optional<Span> expression) const {
    return codebase.evaluate(code, expression);
  }
  // The function that an argument names or wraps; else `otherwise`, in this file.
  Excerpt handler(Span argument, Span otherwise) const;
};

void read_decorated_routes(const RouteReading& reading);  // FastAPI, Flask and their like.
void read_django_routes(const RouteReading& reading);
void read_node_routes(const RouteReading& reading);
void read_go_routes(const RouteReading& reading);
void read_controller_routes(const RouteReading& reading);  // Spring and NestJS.
void read_hand_rolled_routes(const RouteReading& reading);

// The HTTP methods that a piece of code spells out, in upper case; else `otherwise`.
std::vector<std::string> methods_in(std::string_view text,
                                    std::vector<std::string> otherwise = {"GET"});
// A Python class's methods, by name.
std::vector<std::pair<std::string, Excerpt>> members_of(const Excerpt& python_class);
bool is_method(const std::string& name);

}  // namespace rook::survey
