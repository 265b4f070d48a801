#include "rook/support/machine.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <string>
#include <utility>

namespace rook {
namespace {

cpu_set_t usable_set() {
  cpu_set_t set{};
  sched_getaffinity(0, sizeof set, &set);
  return set;
}

std::uint64_t read_idle_ticks() {
  const cpu_set_t usable = usable_set();
  std::uint64_t total = 0;
  std::ifstream stat("/proc/stat");
  for (std::string line; std::getline(stat, line);) {
    unsigned core = 0;
    unsigned long long idle = 0;
    const bool is_core = !line.starts_with("cpu ") &&
                         std::sscanf(line.c_str(), "cpu%u %*u %*u %*u %llu", &core, &idle) == 2;
    if (is_core && CPU_ISSET(core, &usable)) total += idle;
  }
  return total;
}

}  // namespace

int usable_cores() {
  const cpu_set_t usable = usable_set();
  return std::max(1, CPU_COUNT(&usable));
}

IdleMeter::IdleMeter() : measured_at_(Clock::now()), idle_ticks_(read_idle_ticks()) {}

double IdleMeter::idle_cores() {
  const double seconds = seconds_since(std::exchange(measured_at_, Clock::now()));
  const std::uint64_t earlier = std::exchange(idle_ticks_, read_idle_ticks());
  if (idle_ticks_ <= earlier) return 0;
  return static_cast<double>(idle_ticks_ - earlier) / static_cast<double>(sysconf(_SC_CLK_TCK)) /
         seconds;
}

}  // namespace rook
