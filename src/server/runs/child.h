#pragma once

#include <sys/types.h>

#include <optional>

#include "wire/channel.h"

namespace rook::server {

// Another rook, which does one job: Ctrl-C is a flag of the whole process, and a crash must not
// take the server with it. It dies with this object, and with the thread that made it.
class Child {
 public:
  // Throws Error.
  Child();
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  Channel& channel() { return *channel_; }
  // As Ctrl-C would.
  void interrupt() const;
  void kill() const;

 private:
  pid_t process_ = 0;
  std::optional<Channel> channel_;
};

}  // namespace rook::server
