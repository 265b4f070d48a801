#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "rook/http/transport.h"

namespace rook::app {

enum class Health : std::uint8_t { up, dead, hung };

// A running app. Safe to share between threads; restart() needs it to be otherwise unused.
class Instance {
 public:
  virtual ~Instance() = default;

  virtual const http::Endpoint& endpoint() const = 0;
  virtual std::unique_ptr<http::Transport> connect() = 0;

  // False for an app that someone else started.
  virtual bool can_restart() const = 0;
  // SIGKILL, start on the same ports, and wait until it is ready. Throws Error with the log's end.
  virtual void restart(bool empty_data_folder) = 0;

  // Quick and without a request: whether its process is known to have ended.
  virtual bool has_exited() = 0;
  // For after a request got no reply: asks the `ready` path, for at most `patience`, and allows a
  // dying process a moment to end.
  virtual Health probe(std::chrono::milliseconds patience) = 0;
  // The last lines of its output, without secrets, and how it ended if it has.
  virtual std::string log_tail() = 0;
};

// An app that is already running (--base-url). Throws Error if nothing accepts a connection there.
// `probe_path` is what probe() asks for, after the endpoint's prefix.
std::unique_ptr<Instance> attach(const http::Endpoint& endpoint, const std::string& probe_path);

}  // namespace rook::app
