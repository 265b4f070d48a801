#include "rook/support/encoding.h"

#include <fmt/format.h>
#include <iconv.h>

#include <cstdint>

#include "rook/support/files.h"
#include "rook/support/text.h"

namespace rook {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

// iconv's name for the bytes' encoding, if it is UTF-16. With no mark it shows in the zero halves
// of the first characters, as the standards of YAML and JSON have it.
const char* find_utf16(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF")) return "UTF-16BE";
  const auto is_narrow = [&](std::size_t low, std::size_t high) {
    return bytes.size() >= 4 && bytes[low] != 0 && bytes[high] == 0 && bytes[low + 2] != 0 &&
           bytes[high + 2] == 0;
  };
  if (is_narrow(0, 1)) return "UTF-16LE";
  return is_narrow(1, 0) ? "UTF-16BE" : nullptr;
}

// Where the input is damaged, the result ends in a byte that is no UTF-8.
std::string convert_encoding(std::string bytes, const char* from, const char* to) {
  iconv_t converter = iconv_open(to, from);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw Error(fmt::format("this system cannot convert {} to {}", from, to),
                "Save the file as UTF-8.");
  }
  std::string converted(bytes.size() * 2, '\0');
  char* input = bytes.data();
  char* output = converted.data();
  std::size_t input_left = bytes.size();
  std::size_t output_left = converted.size();
  iconv(converter, &input, &input_left, &output, &output_left);
  iconv_close(converter);
  converted.resize(converted.size() - output_left);
  if (input_left != 0) converted += '\xFF';
  return converted;
}

std::string to_utf8_with_mark(std::string bytes) {
  const char* utf16 = find_utf16(bytes);
  return utf16 == nullptr ? std::move(bytes) : convert_encoding(std::move(bytes), utf16, "UTF-8");
}

bool starts_with_windows_line(std::string_view text) {
  const auto end = text.find('\n');
  return end != std::string_view::npos && text.substr(0, end).ends_with('\r');
}

}  // namespace

std::string to_utf8(std::string bytes) {
  std::string text = to_utf8_with_mark(std::move(bytes));
  if (text.starts_with(utf8_mark)) text.erase(0, utf8_mark.size());
  return text;
}

std::string decode_text(std::string bytes) {
  std::string text = to_utf8(std::move(bytes));
  if (text.find('\r') == std::string::npos) return text;
  std::size_t kept = 0;
  bool follows_return = false;
  for (const char byte : text) {
    if (byte != '\n' || !follows_return) text[kept++] = byte == '\r' ? '\n' : byte;
    follows_return = byte == '\r';
  }
  text.resize(kept);
  return text;
}

SourceFile decode_source(std::string name, std::string bytes) {
  const bool is_utf16 = find_utf16(bytes) != nullptr;
  SourceFile file{std::move(name), decode_text(std::move(bytes))};
  const auto stray =
      std::min(find_invalid_utf8(file.text).value_or(std::string::npos), file.text.find('\0'));
  if (stray == std::string::npos) return file;
  throw SourceError(file, {{file.position_at(stray),
                            fmt::format("this is not {} text", is_utf16 ? "UTF-16" : "UTF-8"),
                            "save the file as UTF-8"}});
}

SourceFile read_source(const std::filesystem::path& path, std::size_t max_bytes) {
  return decode_source(path.string(), read_file(path, max_bytes));
}

std::string read_as_text(const std::filesystem::path& path, std::size_t max_bytes) {
  return to_valid_utf8(decode_text(read_file(path, max_bytes)));
}

std::string encode_like(std::string_view text, std::string_view original) {
  const std::string before = to_utf8_with_mark(std::string(original));
  const bool has_windows_lines = starts_with_windows_line(before);
  std::string encoded(before.starts_with(utf8_mark) ? utf8_mark : "");
  for (const char byte : text) {
    if (byte == '\n' && has_windows_lines) encoded += '\r';
    encoded += byte;
  }
  const char* utf16 = find_utf16(original);
  return utf16 == nullptr ? encoded : convert_encoding(to_valid_utf8(encoded), "UTF-8", utf16);
}

void rewrite_text(const std::filesystem::path& path, std::string_view text) {
  std::error_code ignored;
  const bool is_there = std::filesystem::is_regular_file(path, ignored);
  write_file(path, encode_like(text, is_there ? read_file(path) : ""));
}

}  // namespace rook
