#pragma once

#include <cstddef>
#include <string>

#include "rook/http/message.h"

namespace rook::http {

// Replaces gzip, zlib or bare deflate data with what it holds.
Failure decompress(std::string& body, std::size_t max_bytes);

}  // namespace rook::http
