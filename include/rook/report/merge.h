#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "rook/report/report.h"
#include "rook/report/text.h"

namespace rook::report {

// One report from those of a search's shards, which are in these folders or below them. Whatever is
// missing, doubled or damaged becomes a problem, so that what the others found is still told.
Report merge_folders(const std::vector<std::filesystem::path>& folders);

// A merged report as lines for people, before and after its problems.
std::string render_merged(const Report& report, const Style& style);
std::string render_merged_verdict(const Report& report, const std::filesystem::path& folder,
                                  const Invocation& invocation, const Style& style);

}  // namespace rook::report
