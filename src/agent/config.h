#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <map>
#include <string>

namespace rook::agent {

struct Limits {
  std::chrono::seconds timeout{180};  // For one reply.
  std::size_t prompt_bytes = 120'000;
  std::size_t answer_tokens = 16'000;
  std::size_t repairs = 2;
};

// One back end's section. What the user left out is empty.
struct Settings {
  std::string model;
  std::string base_url;
  std::string api_key_env;
  std::string team_id;
  std::string max_cost;
  bool accept_license = false;
};

struct Config {
  std::string agent;
  Limits limits;
  std::map<std::string, Settings> sections;
};

// HOME/config.yaml, or the defaults if there is none. Throws Error.
Config read_config(const std::filesystem::path& home);

}  // namespace rook::agent
