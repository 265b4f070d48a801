#pragma once

#include <catch2/catch.hpp>
#include <cstdlib>
#include <map>

#include "common/temp_dir.h"
#include "rook/agent/agent.h"
#include "rook/support/files.h"
#include "rook/support/process.h"
#include "rook/value/json.h"

namespace rook::test {

using Catch::Contains;

inline Value json(std::string_view text) {
  return try_parse_json(text).value();
}

inline const std::string good_answer = R"({"port": 8000})";

inline agent::Question port_question() {
  return {.role = "mechanic",
          .prompt = "Which port does the app use?",
          .schema = json(R"({"type": "object", "required": ["port"], "additionalProperties": false,
                             "properties": {"port": {"type": "integer", "minimum": 1},
                                            "why": {"type": "string"}}})")};
}

// A repo, a home, and an environment in which no real agent or key can be found.
class Rig {
 public:
  Rig() {
    clearenv();
    std::filesystem::create_directories(repo);
    std::filesystem::create_directories(bin);
    set("PATH", bin);
    set("HOME", folder.path());
  }
  ~Rig() {
    clearenv();
    for (const auto& [name, value] : original_)
      set(name, value);
  }

  static void set(const std::string& name, const std::string& value) {
    setenv(name.c_str(), value.c_str(), 1);
  }
  void configure(const std::string& yaml) const { write_file(home / "config.yaml", yaml); }

  static void write_program(const std::filesystem::path& path, const std::string& text) {
    write_file(path, text);
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  }
  // A shell script on PATH, which itself has the usual tools.
  void install(const std::string& name, const std::string& script) const {
    write_program(bin / name,
                  "#!/bin/sh\nPATH=" + shell_quote(original_.at("PATH")) + "\n" + script);
  }

  agent::Surroundings surroundings() {
    return {repo, home, transcript, secrets,
            [this](const std::string& notice) { notices += notice + "\n"; }};
  }
  std::unique_ptr<agent::Agent> open(const std::string& name) {
    return agent::open_agent(agent::chosen_name(name, home).value(), surroundings());
  }

  std::string whole_transcript() const {
    std::string text;
    for (const auto& entry : std::filesystem::directory_iterator(transcript)) {
      text += read_file(entry.path());
    }
    return text;
  }

  const TempDir folder;
  const std::filesystem::path repo = folder / "repo";
  const std::filesystem::path home = folder / "home";
  const std::filesystem::path bin = folder / "bin";
  const std::filesystem::path transcript = folder / "transcript";
  Secrets secrets;
  std::string notices;

 private:
  const Environment original_ = current_environment();
};

}  // namespace rook::test
