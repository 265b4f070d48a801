#pragma once

#include <string>

#include "rook/survey/mechanic.h"

// The paths that rook asks of an app to learn about it.
namespace rook::survey {

// Nearly every app answers it at once, if only with a 404, which is enough.
inline constexpr const char* idle_path = "/favicon.ico";

std::string likely_ready_path(const Survey& survey);
// For `app.openapi`; empty if the app seems to have no description.
std::string likely_description(const Survey& survey);

// These ask the app that is up.
std::string find_ready_path(const std::string& proven, const Garage& garage);
std::string find_description(const Survey& survey, const Garage& garage);
// False if what answers has none of the routes that the Scout found.
bool has_surveyed_routes(const Survey& survey, const Garage& garage);

}  // namespace rook::survey
