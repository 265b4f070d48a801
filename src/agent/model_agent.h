#pragma once

#include <memory>
#include <string>

#include "backends/backend.h"
#include "rook/agent/file_view.h"
#include "rook/support/error.h"

namespace rook::agent {

// An agent that asks `backend`, for as long as that is worth the user's time.
std::unique_ptr<Agent> make_agent(const std::string& name, std::unique_ptr<Backend> backend,
                                  const Limits& limits, Surroundings surroundings,
                                  FileView view = {});

// "MESSAGE. HINT", on one line.
std::string with_hint(const Error& error);

}  // namespace rook::agent
