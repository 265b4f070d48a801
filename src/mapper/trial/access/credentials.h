#pragma once

#include <string>
#include <vector>

#include "rook/openapi/description.h"
#include "rook/survey/survey.h"

namespace rook::mapper::trial {

struct Credential {
  std::string text;
  std::string file;
  int line = 0;
  int score = 0;  // How likely it is to be a privileged account's.
};

// The development credentials that a repo shows to anyone who reads it, the likeliest first. A
// survey holds no .env and no ignored file.
struct Credentials {
  std::vector<Credential> accounts;
  std::vector<Credential> passwords;
  std::vector<Credential> keys;
};

Credentials find_credentials(const survey::Survey& survey, const openapi::Description* description);

}  // namespace rook::mapper::trial
