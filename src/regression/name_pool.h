#pragma once

#include <set>
#include <string>
#include <string_view>

#include "language.h"

namespace rook::regression {

// Hands out the names that a test file defines, each only once.
class NamePool {
 public:
  explicit NamePool(const Language& language);

  // Close to `wish`, which may be any text.
  std::string claim(std::string_view wish);
  std::string claim_constant(std::string_view wish);

 private:
  std::string first_free(const std::string& name);

  const Language& language_;
  std::set<std::string> taken_;
};

}  // namespace rook::regression
