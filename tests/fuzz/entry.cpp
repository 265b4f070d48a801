// What libFuzzer calls. It passes over arguments that begin with two dashes, so one can choose the
// target.

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>

#include "targets.h"

namespace {

const rook::fuzz::Target* chosen = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const std::span arguments(*argv, static_cast<std::size_t>(*argc));
  std::string choices;
  for (const auto& target : rook::fuzz::targets) {
    const std::string option = fmt::format("--target={}", target.name);
    if (std::ranges::count(arguments, option) > 0) chosen = &target;
    choices += " " + option;
  }
  if (chosen != nullptr) return 0;
  fmt::print(stderr, "Give one of:{}\n", choices);
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  chosen->run({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
