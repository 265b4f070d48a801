#pragma once

#include <cstdint>
#include <string>

namespace rook::server {

// Since 1970.
std::int64_t now_ms();
// "2026-01-31T12:00:00.000Z", which sorts as it should.
std::string iso_time(std::int64_t time_ms);

}  // namespace rook::server
