#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "access/gate.h"
#include "runs/roots.h"
#include "runs/run_queue.h"

namespace rook::server {

// What the routes work with.
struct Services {
  const Settings& settings;
  const Roots& roots;
  const Gate& gate;
  Sessions& sessions;
  RunStore& store;
  Journal& journal;
  RunQueue& queue;
  std::atomic<int> open_streams = 0;
};

// Each holds a thread for as long as it is open.
inline constexpr int max_streams = 256;

struct Call {
  Services& services;
  const http::Incoming& request;
  std::vector<std::string> path_values;  // One for each `*` of the route.
  Session session;                       // Empty on a public route.

  // These throw a Refusal.
  Fields body() const;
  // The one that the path names first, if it is the caller's.
  Run run() const;
};

struct Route {
  const char* method;
  const char* path;
  http::Reply (*answer)(const Call&);
  bool is_public = false;
};

// openapi.json describes them all.
std::vector<Route> session_routes();
std::vector<Route> catalog_routes();
std::vector<Route> run_routes();
std::vector<Route> result_routes();

http::Reply json_reply(const Value& body, int status = 200);
// For a browser that opened the printed link; empty for any other request.
std::optional<http::Reply> enter_by_link(Services& services, const http::Incoming& request);
// Throws a Refusal.
std::int64_t parse_count(const std::string& name, const std::string& text, std::int64_t low,
                         std::int64_t high);

// All that the listener needs to serve the routes and the web app.
http::Listener::Settings make_site(Services& services);

}  // namespace rook::server
