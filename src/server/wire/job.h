#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "rook/server/run_request.h"
#include "rook/server/server.h"
#include "wire/fields.h"

namespace rook::server {

Value to_value(const RunRequest& request);
RunRequest parse_run_request(const Fields& fields);

// What the server tells a child to do.
struct Job {
  RunRequest request;
  RunPolicy policy;
  // The repo, or where the child is to unpack the request's example.
  std::filesystem::path folder;
  std::optional<std::string> replayed_cx;
};

Value to_value(const Job& job);
Job parse_job(const Fields& fields);

}  // namespace rook::server
