#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "rook/http/service.h"
#include "rook/support/error.h"
#include "rook/value/value.h"

// What GitHub's replies mean.
namespace rook::ship::github {

// These are empty where the reply lacks the part.
Value body_of(const http::Response& reply);
// Its message and those of its errors, on one line.
std::string complaint_of(const http::Response& reply);

// How long to wait, if the reply is a rate limit.
std::optional<std::chrono::seconds> rate_limit_of(const http::Response& reply);

// `action` completes "GitHub refused to ...".
Error explain_refusal(const http::Response& reply, std::string_view action);

}  // namespace rook::ship::github
