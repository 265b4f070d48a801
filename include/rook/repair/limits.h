#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rook/model/model.h"
#include "rook/repair/source.h"

namespace rook::repair {

// What a patch may touch, whoever wrote it. The checks mean something only while it cannot change
// what they are measured against.
class Limits {
 public:
  Limits(const Source& source, const model::Model& model);

  // Why no patch may write this path: "is under rook/, ...".
  std::optional<std::string> objection_to(const std::filesystem::path& path) const;
  // A sentence for each change that is not allowed. With `approved`, only those files are.
  std::vector<std::string> violations(const git::Changes& patch,
                                      const std::vector<std::string>* approved = nullptr) const;

 private:
  const Source& source_;
  std::filesystem::path model_file_;
  std::vector<std::filesystem::path> test_scripts_;
};

}  // namespace rook::repair
