#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "rook/support/secrets.h"

namespace rook::app {

// The only way by which a command's output reaches a message or a file: without its secrets.
class CommandLog {
 public:
  CommandLog(std::filesystem::path file, const Secrets& secrets)
      : file_(std::move(file)), secrets_(secrets) {}

  // The last lines, fit for a terminal.
  std::string tail(std::string_view output) const;
  // Returns false if it cannot be written, which is no reason to fail a run or hide another error.
  bool save(std::string_view output) const;
  // Saves the output, and gives an error's hint: the last lines, the file's name and the advice.
  std::string save_for_hint(std::string_view output, std::string_view advice) const;

 private:
  std::filesystem::path file_;
  const Secrets& secrets_;
};

}  // namespace rook::app
