#include "yaml/surrogates.h"

#include <fmt/format.h>
#include <yaml-cpp/emitterstyle.h>

#include <charconv>
#include <vector>

#include "yaml/feed.h"
#include "yaml/locate.h"
#include "yaml/mark.h"

namespace rook::model::yaml {
namespace {

constexpr std::size_t half_length = std::string_view("\\ud83d").size();

// The ten bits of the escape that starts the text, if it is one of the 1,024 from `first`.
std::optional<unsigned> surrogate_bits(std::string_view text, unsigned first) {
  if (text.size() < half_length || !text.starts_with("\\u")) return std::nullopt;
  unsigned code = 0;
  std::from_chars(text.data() + 2, text.data() + half_length, code, 16);
  return code >= first && code < first + 0x400 ? std::optional(code - first) : std::nullopt;
}

std::optional<unsigned> pair_at(std::string_view text) {
  const auto high = surrogate_bits(text, 0xD800);
  const auto low = high ? surrogate_bits(text.substr(half_length), 0xDC00) : std::nullopt;
  return low ? std::optional(0x10000 + (*high << 10) + *low) : std::nullopt;
}

// With each pair turned into two other characters, wherever it stands.
std::string without_pairs(std::string_view source) {
  std::string masked(source);
  for (auto at = source.find("\\u"); at != std::string::npos; at = source.find("\\u", at + 1)) {
    if (pair_at(source.substr(at))) masked[at + 2] = masked[at + half_length + 2] = 'e';
  }
  return masked;
}

// Spaces after the closing quote make up the length.
std::string with_pairs_joined(std::string_view quoted) {
  std::string joined;
  for (std::size_t at = 0; at < quoted.size();) {
    const auto code = pair_at(quoted.substr(at));
    const std::size_t escape_length = code ? 2 * half_length : 2;
    const std::size_t length = quoted[at] == '\\' ? escape_length : 1;
    joined += code ? fmt::format("\\U{:08x}", *code) : std::string(quoted.substr(at, length));
    at += length;
  }
  joined.resize(quoted.size(), ' ');
  return joined;
}

// Only the parser can tell which quotes open a text.
class ScalarFinder : public YAML::EventHandler {
 public:
  explicit ScalarFinder(std::string source) : feed(std::move(source)) {}

  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                const std::string& /*text*/) override {
    feed.note_progress();
    marks.push_back(offset_of(mark));
  }
  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& /*mark*/, YAML::anchor_t /*anchor*/) override {}
  void OnAlias(const YAML::Mark& /*mark*/, YAML::anchor_t /*anchor*/) override {}
  void OnSequenceStart(const YAML::Mark& /*mark*/, const std::string& /*tag*/,
                       YAML::anchor_t /*anchor*/, YAML::EmitterStyle::value /*style*/) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(const YAML::Mark& /*mark*/, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                  YAML::EmitterStyle::value /*style*/) override {}
  void OnMapEnd() override {}

  Feed feed;
  std::vector<std::size_t> marks;
};

}  // namespace

std::string join_surrogate_pairs(std::string_view source) {
  std::string masked = without_pairs(source);
  if (masked == source) return masked;
  ScalarFinder finder(masked);
  // Whoever parses it next meets the same mistake.
  if (finder.feed.parse(finder, Feed::Documents::first)) return masked;

  std::string joined(source);
  for (const std::size_t mark : finder.marks) {
    const auto opening = find_start(source, mark).content;
    if (!source.substr(opening).starts_with('"')) continue;
    const auto closing = find_closing_quote(source, opening).value_or(source.size() - 1);
    const auto quoted = source.substr(opening, closing + 1 - opening);
    joined.replace(opening, quoted.size(), with_pairs_joined(quoted));
  }
  return joined;
}

}  // namespace rook::model::yaml
