#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rook/engine/target.h"
#include "rook/openapi/description.h"
#include "rook/pipeline/events.h"

namespace rook::pipeline {

// A GET on the app that is up.
http::Response fetch(engine::Target& target, const std::string& path);

// The first of the places that holds a usable description. Each is written as `app.openapi` is;
// with no `target`, those that an app serves are passed over. It tells what is wrong with any.
std::optional<openapi::Description> find_description(const std::vector<std::string>& places,
                                                     const std::filesystem::path& repo,
                                                     engine::Target* target,
                                                     const Listener& listener);

void tell_warnings(const openapi::Description& description, const Listener& listener);

}  // namespace rook::pipeline
