#pragma once

#include "infer/traffic/traffic.h"

namespace rook::lawmaker::infer {

// The steps that lead up to the moment, and its own, without those that are about other entities.
model::Sequence steps_up_to(const Moment& moment, const model::Model& model);

// The shortest way to one of the attempts, but with this value for one param. Empty if there is
// none.
model::Sequence way_to_send(const std::vector<Attempt>& attempts, const std::string& param,
                            const Value& value, const model::Model& model);

}  // namespace rook::lawmaker::infer
