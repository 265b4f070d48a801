#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

// What `rook doctor` looks at. Each function throws only Interrupted.
namespace rook::cli {

struct Symptom {
  enum class State : std::uint8_t {
    works,
    lacking,  // Some runs can do without it.
    broken,   // The user set it, and runs will trip over it.
  };

  std::string subject;
  State state = State::works;
  std::string detail;
  std::string remedy;
};

struct Checkup {
  std::vector<Symptom> symptoms;
  std::string conclusion;
};

// `image` is the model's, or empty.
Checkup check_sandboxes(const std::string& image);
Checkup check_agents(const std::filesystem::path& repo);
Checkup check_runtimes();
Checkup check_home();

}  // namespace rook::cli
