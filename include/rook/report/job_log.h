#pragma once

#include <string>
#include <string_view>

namespace rook::report {

bool runs_on_github();

// GitHub's runner obeys a line of output that starts with `::` or holds `##[`. There, this puts a
// backslash in the way of both; elsewhere it changes nothing.
std::string for_job_log(std::string_view text);

}  // namespace rook::report
