#pragma once

#include <filesystem>
#include <string>

#include "backends/backend.h"
#include "rook/support/descriptor.h"
#include "rook/support/interrupt.h"

namespace rook::agent {

// Keeps each exchange as NNN-ROLE.sent.txt, NNN-ROLE.received.txt and NNN-ROLE.json. Both methods
// throw Error if they cannot write.
class Transcript {
 public:
  explicit Transcript(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Comes before the sending, so that nothing leaves unrecorded, even if rook is then killed.
  void record_sent(const std::string& role, const std::string& destination,
                   const std::string& bytes);
  void record_reply(const Reply& reply);

 private:
  std::filesystem::path file(std::string_view ending) const;
  void write_summary(const std::string& outcome, const Cost& cost) const;

  std::filesystem::path folder_;
  Descriptor held_folder_;
  int number_ = 0;
  std::string role_;
  std::string destination_;
  Clock::time_point sent_at_;
};

}  // namespace rook::agent
