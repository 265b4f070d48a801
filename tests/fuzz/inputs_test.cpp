#include <catch2/catch.hpp>
#include <filesystem>

#include "rook/support/files.h"
#include "targets.h"

namespace rook::fuzz {

TEST_CASE("each seed, and each input that once showed a bug, passes its fuzz target") {
  const std::filesystem::path inputs = ROOK_SOURCE_DIR "/tests/fuzz/inputs";
  for (const Target& target : targets) {
    REQUIRE_FALSE(std::filesystem::is_empty(inputs / target.name));
    for (const auto& file : std::filesystem::directory_iterator(inputs / target.name)) {
      INFO(file.path());
      CHECK_NOTHROW(target.run(read_file(file.path())));
    }
  }
}

}  // namespace rook::fuzz
