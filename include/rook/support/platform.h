#pragma once

#include <poll.h>
#include <sys/types.h>

#include <chrono>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rook/support/descriptor.h"

// What rook needs and not every Unix offers. It is written for Linux alone, in src/support/linux/,
// as are machine.h and the guardian of a Process. Whatever fails here leaves the cause in errno,
// and no descriptor from here is inherited by a program that rook starts.
namespace rook::platform {

// Both are empty on failure.
struct Ends {
  Descriptor ours;
  Descriptor theirs;
};

Ends open_socket_pair();
// We read, and never block. The system may decline to make room for so many bytes.
Ends open_pipe(int capacity_bytes);

enum class Blocking : bool { no, yes };

Descriptor open_stream_socket(int family, Blocking blocking = Blocking::yes);

// As send(2), but a closed connection raises no SIGPIPE.
ssize_t send_bytes(int socket, std::string_view bytes, Blocking blocking = Blocking::yes);

// As poll(2), but finer than to the millisecond. Returns whether any is ready.
bool poll_precisely(std::span<pollfd> descriptors, std::chrono::nanoseconds patience);

// A server that writes a reply in two parts sends the second only once the first is acknowledged,
// which the kernel would put off for 40 ms.
void acknowledge_now(const Descriptor& socket);

// How many bytes the other end of a loopback connection has received but not yet read. Empty if
// the kernel will not say.
std::optional<std::size_t> unread_by_peer(const Descriptor& socket);

struct PortRange {
  int first = 0;
  int last = 0;
};

// The ports that the kernel gives to clients.
PortRange ephemeral_ports();

// A lock that every user of the machine sees, that needs no file, and that lasts as long as the
// descriptor. Empty, with EADDRINUSE, if somebody has it.
Descriptor claim_name(std::string_view name);

std::vector<pid_t> all_processes();

// A path to the running program, which holds even after an upgrade has replaced the file.
std::string own_program();

// What `ps` and `killall` call this process.
void name_this_process(const char* name);

// The kernel kills this process when the thread that started it ends. Async-signal-safe.
void die_with_parent();

// A program that, unlike a Process, nothing watches over. It gets rook's environment, and no input
// or output.
struct Spawn {
  std::string program;                 // Looked for on PATH.
  std::vector<std::string> arguments;  // Beginning with its name.
  bool shares_errors = false;          // It writes to rook's standard error.
  bool has_own_session = false;
  int channel = -1;  // A descriptor that it gets as `spawned_channel`. It gets no other.
};

inline constexpr int spawned_channel = 3;

// Returns the process's id, or -1.
pid_t spawn(Spawn plan);

}  // namespace rook::platform
