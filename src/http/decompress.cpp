#include "decompress.h"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <memory>
#include <new>

namespace rook::http {
namespace {

constexpr int gzip_or_zlib = MAX_WBITS + 32;
constexpr int bare_deflate = -MAX_WBITS;

Failure inflate_as(int format, std::string_view packed, std::size_t max_bytes, std::string& plain) {
  z_stream stream{};
  if (inflateInit2(&stream, format) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> cleanup(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());

  plain.clear();
  std::array<char, 16384> chunk;
  while (true) {
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = chunk.size();
    const int result = inflate(&stream, Z_NO_FLUSH);
    if (result != Z_OK && result != Z_STREAM_END) return Failure::malformed;
    plain.append(chunk.data(), chunk.size() - stream.avail_out);
    if (plain.size() > max_bytes) return Failure::too_large;
    if (result != Z_STREAM_END) continue;
    // One gzip member may follow another.
    if (!packed.substr(packed.size() - stream.avail_in).starts_with("\x1F\x8B")) break;
    inflateReset(&stream);
  }
  return Failure::none;
}

}  // namespace

Failure decompress(std::string& body, std::size_t max_bytes) {
  std::string plain;
  auto failure = inflate_as(gzip_or_zlib, body, max_bytes, plain);
  if (failure == Failure::malformed) failure = inflate_as(bare_deflate, body, max_bytes, plain);
  body = std::move(plain);
  return failure;
}

}  // namespace rook::http
