#pragma once

#include <vector>

#include "rook/pipeline/user.h"

namespace rook::pipeline {

// The rules that the Critic passed, each with its status. With no user, as `--auto` decides.
std::vector<lawmaker::Proposal> approve(std::vector<lawmaker::Verdict> verdicts, User* user,
                                        const lawmaker::Court& court);

}  // namespace rook::pipeline
