#pragma once

#include <string>
#include <vector>

namespace rook::repair {

// Lines of the project's source. They exist: the engine has looked.
struct Citation {
  std::string file;  // Relative to the project's folder.
  int first_line = 0;
  int last_line = 0;
  std::string remark;   // What they have to do with the finding.
  std::string excerpt;  // The first of the lines themselves.
};

// Nothing in it is secret.
struct Diagnosis {
  std::string cause;  // Empty without an agent: the lines are then the handlers of the steps.
  std::vector<Citation> lines;  // The most suspect first.
  std::vector<std::string> files_to_change;
  std::vector<std::string> doubts;  // What the Diagnosis Reviewer still objects to.
};

}  // namespace rook::repair
