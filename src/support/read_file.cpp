#include <fmt/format.h>
#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "rook/support/files.h"
#include "rook/support/text.h"

namespace rook {
namespace {

std::string from_utf16(std::string bytes, const std::filesystem::path& path) {
  std::string utf8(bytes.size() * 2, '\0');
  char* input = bytes.data();
  char* output = utf8.data();
  std::size_t input_left = bytes.size();
  std::size_t output_left = utf8.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &input, &input_left, &output, &output_left);
  iconv_close(converter);
  if (input_left != 0) {
    throw Error(fmt::format("{} is not valid UTF-16", path.string()), "Save it as UTF-8.");
  }
  utf8.resize(utf8.size() - output_left);
  return utf8;
}

std::string with_unix_line_ends(std::string_view text) {
  std::string converted;
  converted.reserve(text.size());
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    if (text.substr(offset).starts_with("\r\n")) continue;
    converted += text[offset] == '\r' ? '\n' : text[offset];
  }
  return converted;
}

}  // namespace

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const auto cannot_read = [&] {
    return Error(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  };
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rbe"), close);
  if (!file) throw cannot_read();

  std::string content;
  std::array<char, 16384> chunk{};
  while (const auto size = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    content.append(chunk.data(), size);
    if (content.size() > max_bytes) {
      throw Error(fmt::format("{} is larger than the limit of {} bytes", path.string(),
                              with_thousands(max_bytes)));
    }
  }
  if (std::ferror(file.get()) != 0) throw cannot_read();
  return content;
}

SourceFile read_source(const std::filesystem::path& path, std::size_t max_bytes) {
  std::string bytes = read_file(path, max_bytes);
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    bytes = from_utf16(std::move(bytes), path);
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);

  SourceFile file{.name = path.string(), .text = with_unix_line_ends(bytes)};
  auto invalid = find_invalid_utf8(file.text);
  if (const auto nul = file.text.find('\0'); !invalid && nul != std::string::npos) invalid = nul;
  if (invalid) {
    throw SourceError(
        file, {{file.position_at(*invalid), "this is not UTF-8 text", "save the file as UTF-8"}});
  }
  return file;
}

}  // namespace rook
