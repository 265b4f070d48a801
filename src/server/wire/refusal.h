#pragma once

#include <string>

#include "rook/support/error.h"

namespace rook::server {

// Why a request is not done, and the HTTP status that says so.
class Refusal : public Error {
 public:
  Refusal(int status, const std::string& message, std::string hint = {})
      : Error(message, std::move(hint)), status_(status) {}

  int status() const { return status_; }

 private:
  int status_;
};

}  // namespace rook::server
