#include "routes/route_table.h"

#include <algorithm>
#include <set>

#include "reading/words.h"
#include "rook/support/text.h"

namespace rook::survey {
namespace {

constexpr std::size_t max_routes = 10'000;
constexpr std::size_t max_routers_in_a_file = 1'000;
constexpr std::size_t max_prefixes_of_a_router = 4;

std::string joined(const std::string& prefix, const std::string& path) {
  if (path.empty()) return prefix;
  return prefix + (prefix.ends_with('/') || path.starts_with('/') ? "" : "/") + path;
}

// Groups without a name become {id}, {id2} and so on.
std::string name_groups(std::string path) {
  static const Pattern group(R"(\((?:[^()]|\([^()]*\))*\)|(?:\\[dw]|\[[^\]]*\])[+*])");
  int count = 0;
  for (auto match = group.find(path); match; match = group.find(path, match->begin)) {
    const auto suffix = ++count == 1 ? "" : std::to_string(count);
    path.replace(match->begin, match->end - match->begin, "{id" + suffix + "}");
  }
  return path;
}

}  // namespace

std::string normal_path(std::string path) {
  static const std::vector<std::pair<Pattern, std::string>> rewrites{
      {Pattern(R"((^|/)\^|\{\$\}|\$$|\\Z$)"), R"(\1)"},
      {Pattern(R"(\\+([/.-]))"), R"(\1)"},
      {Pattern(R"(\\\\)"), R"(\\)"},
      {Pattern(R"(\(\?P?<(\w+)>(?:[^()]|\([^()]*\))*\))"), R"({\1})"},
      {Pattern(R"(<(?:[^<>:]+:)?(\w+)>)"), R"({\1})"},
      {Pattern(R"(\{(\w+)(?:\.\.\.|:(?:[^{}]|\{[^{}]*\})*)\})"), R"({\1})"},
      {Pattern(R"(/[:*](\w+)(?:\([^()]*\))?\??)"), R"(/{\1})"},
      {Pattern(R"(\$\{)"), "{"},
      {Pattern(R"(/\?)"), ""},
      {Pattern("//+"), "/"}};
  if (!path.starts_with('/')) path.insert(0, "/");
  for (const auto& [pattern, rewrite] : rewrites) {
    path = pattern.replace_all(std::move(path), rewrite);
  }
  return path.empty() ? "/" : name_groups(std::move(path));
}

void RouteTable::add_route(Mention router, const std::string& method, std::string path,
                           Excerpt handler) {
  if (entries_.size() >= max_routes) return;
  entries_.push_back({std::move(router), upper_ascii(method), std::move(path), handler});
}

RouteTable::Router& RouteTable::router_for(const RouterScope& scope) {
  auto& routers = routers_[scope.code];
  const auto found = std::ranges::find_if(routers, [&](const Router& router) {
    return router.scope.name == scope.name && router.scope.span == scope.span;
  });
  if (found != routers.end()) return *found;
  if (routers.size() >= max_routers_in_a_file) routers.pop_back();
  return routers.emplace_back(Router{scope});
}

void RouteTable::set_prefix(const RouterScope& scope, std::string prefix) {
  router_for(scope).prefix = std::move(prefix);
}

void RouteTable::mount(const RouterScope& scope, Mount mount) {
  router_for(scope).mounts.push_back(std::move(mount));
}

// The innermost scope wins, and a named one over a nameless one that starts with it.
const RouteTable::Router* RouteTable::find_router(const Mention& mention) const {
  const auto routers = routers_.find(mention.code);
  if (routers == routers_.end()) return nullptr;
  const auto rank = [](const Router& router) {
    return std::pair(router.scope.span.begin, !router.scope.name.empty());
  };
  const Router* best = nullptr;
  for (const auto& router : routers->second) {
    const auto& scope = router.scope;
    if (!scope.span.holds(mention.offset)) continue;
    if (!scope.name.empty() && scope.name != mention.name) continue;
    if (best == nullptr || rank(router) > rank(*best)) best = &router;
  }
  return best;
}

std::vector<std::string> RouteTable::prefixes_of(const Router* router, Known& known) const {
  if (router == nullptr) return {""};
  // The early entry ends a cycle of mounts.
  if (const auto [entry, is_new] = known.try_emplace(router, 1, ""); !is_new) return entry->second;
  auto mounts = router->mounts;
  if (mounts.empty()) mounts.push_back({{router->scope.code, "", router->scope.span.begin}});
  std::vector<std::string> prefixes;
  for (const auto& mount : mounts) {
    for (const auto& outer : prefixes_of(find_router(mount.parent), known)) {
      if (prefixes.size() == max_prefixes_of_a_router) break;
      const auto own = mount.replaces_own_prefix ? "" : router->prefix;
      add_once(prefixes, joined(joined(outer, mount.prefix), own));
    }
  }
  return known[router] = prefixes;
}

std::vector<Route> RouteTable::resolve() const {
  std::vector<Route> routes;
  std::set<std::pair<std::string, std::string>> seen;
  Known known;
  for (const auto& [router, method, path, handler] : entries_) {
    // Only in Python is the slash of a router's own "/" a part of the path that counts.
    const bool is_bare = path == "/" && router.code->language() != Language::python;
    for (const auto& prefix : prefixes_of(find_router(router), known)) {
      auto whole = normal_path(joined(prefix, is_bare ? "" : path));
      if (!seen.emplace(method + whole, handler.code->name()).second) continue;
      const auto last = std::max(handler.span.end, handler.span.begin + 1) - 1;
      routes.push_back({method, std::move(whole), handler.code->name(),
                        handler.code->line_at(handler.span.begin), handler.code->line_at(last)});
    }
  }
  return routes;
}

}  // namespace rook::survey
