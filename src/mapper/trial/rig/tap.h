#pragma once

#include <functional>
#include <memory>

#include "rook/app/instance.h"

namespace rook::mapper::trial {

using Listener = std::function<void(const http::Request&, const http::Response&)>;

// The same app, with every exchange shown to `listener`. A trace keeps too little of the replies
// to learn from. No request waits longer than `patience`.
std::unique_ptr<app::Instance> tap(app::Instance& instance, std::chrono::milliseconds patience,
                                   Listener listener);

}  // namespace rook::mapper::trial
