#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rook/repair/check.h"
#include "rook/repair/diagnosis.h"
#include "rook/ship/ship.h"

namespace rook::pipeline {

// How far the fixing of one finding came. Nothing in it is secret.
struct Fix {
  enum class Verdict : std::uint8_t { not_tried, verified, not_verified, could_not_tell };

  std::string cx_id;
  Verdict verdict = Verdict::not_tried;
  // Why it is not verified or, if it is, why it did not get as far as was asked; and what to do.
  std::string reason;
  std::string hint;
  int rounds = 0;
  double seconds = 0;
  double own_seconds = 0;  // Those not spent on the app, its tests, an agent or the user.

  // These are of the last round.
  repair::Diagnosis diagnosis;
  std::string diff;
  std::vector<std::string> objections;  // What the Fix Reviewer still holds against the diff.
  std::vector<repair::Check> checks;    // None, or all four.
  std::vector<std::string> open_rules;  // Other rules, broken with the patch and without it.

  std::optional<std::filesystem::path> patch_file;  // Of a patch that failed no check.
  std::optional<ship::Shipment> shipment;

  // Its file has in full what the diff masks, so it is not to be passed on.
  bool patch_holds_secret() const;
};

std::string_view to_string(Fix::Verdict verdict);

}  // namespace rook::pipeline
