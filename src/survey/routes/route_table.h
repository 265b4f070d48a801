#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "reading/codebase.h"
#include "rook/survey/survey.h"

namespace rook::survey {

// Where code names a router: `orders` in `orders.get(...)`.
struct Mention {
  const Code* code = nullptr;
  std::string name;
  std::size_t offset = 0;
};

// A variable, over the part of its file where it is a given router. With no name, it is whichever
// router that part uses: a plug-in's, or that of a function that is handed one.
struct RouterScope {
  const Code* code = nullptr;
  std::string name;
  Span span;
};

struct Mount {
  Mention parent;
  std::string prefix;
  bool replaces_own_prefix = false;
};

// Collects routes and routers in any order, and then works out each route's whole path.
class RouteTable {
 public:
  void add_route(Mention router, const std::string& method, std::string path, Excerpt handler);
  void set_prefix(const RouterScope& scope, std::string prefix);
  void mount(const RouterScope& scope, Mount mount);

  std::size_t size() const { return entries_.size(); }
  std::vector<Route> resolve() const;

 private:
  struct Router {
    RouterScope scope;
    std::string prefix;
    std::vector<Mount> mounts;
  };
  struct Entry {
    Mention router;
    std::string method;
    std::string path;
    Excerpt handler;
  };
  using Known = std::map<const Router*, std::vector<std::string>>;

  Router& router_for(const RouterScope& scope);
  const Router* find_router(const Mention& mention) const;
  std::vector<std::string> prefixes_of(const Router* router, Known& known) const;

  std::map<const Code*, std::deque<Router>> routers_;
  std::vector<Entry> entries_;
};

// `/orders/{id}` for any framework's way to write it, and for a simple regular expression.
std::string normal_path(std::string path);

}  // namespace rook::survey
