#pragma once

#include <filesystem>
#include <vector>

#include "rook/report/report.h"

namespace rook::report {

struct ShardFile {
  std::filesystem::path path;
  Report report;
};

struct ShardFiles {
  std::vector<ShardFile> files;  // In the order of their numbers.
  // What keeps them from being each shard of one search, once.
  std::vector<pipeline::Problem> problems;
};

ShardFiles read_shards(const std::vector<std::filesystem::path>& folders);

}  // namespace rook::report
