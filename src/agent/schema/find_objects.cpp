#include "rook/value/json.h"
#include "schema/schema.h"

namespace rook::agent {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

// Where the next `{"` or `{}` is. Other braces belong to prose.
std::size_t find_opening(std::string_view text) {
  for (std::size_t brace = text.find('{'); brace != nowhere; brace = text.find('{', brace + 1)) {
    const std::size_t next = text.find_first_not_of(" \t\r\n", brace + 1);
    if (next != nowhere && (text[next] == '"' || text[next] == '}')) return brace;
  }
  return nowhere;
}

// The length of the object that the text starts with, or of the code block in which it breaks off.
std::size_t object_length(std::string_view text) {
  int depth = 0;
  bool is_quoted = false;
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    const char character = text[offset];
    if (text.substr(offset).starts_with("\n```")) return offset;
    if (is_quoted && character == '\\') ++offset;
    if (character == '"') is_quoted = !is_quoted;
    if (is_quoted) continue;
    if (character == '{') ++depth;
    if (character == '}' && --depth == 0) return offset + 1;
  }
  return text.size();
}

}  // namespace

std::vector<Value> find_objects(std::string_view reply) {
  if (auto whole = try_parse_json(reply)) {
    if (whole->is_map()) return {*whole};
    return {};
  }
  // A reasoning model may try out drafts aloud.
  if (const std::size_t end = reply.find("</think>"); end != nowhere) reply.remove_prefix(end);

  std::vector<Value> objects;
  for (std::size_t start = find_opening(reply); start != nowhere; start = find_opening(reply)) {
    reply.remove_prefix(start);
    // A broken object is skipped whole, lest a part of it pass for the answer.
    const std::size_t length = object_length(reply);
    if (auto object = try_parse_json(reply.substr(0, length))) objects.push_back(*object);
    reply.remove_prefix(length);
  }
  return objects;
}

}  // namespace rook::agent
