#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace rook {

// Steps through text that is known to be JSON. The parser's events carry no positions.
class JsonSkimmer {
 public:
  explicit JsonSkimmer(std::string_view text) : text_(text) {}

  // Past a first line of `---`, which people who also write YAML put there.
  std::size_t first_value() const;
  // Where the key or value that follows `count` others begins.
  std::size_t nth_token(std::size_t count) const;
  // Where the named member of the list or map at `start` begins.
  std::optional<std::size_t> member(std::size_t start, const std::string& name) const;

  // A token is a bracket, a key or a scalar. The end of the text closes whatever is open.
  char at(std::size_t offset) const { return offset < text_.size() ? text_[offset] : '}'; }
  bool closes(std::size_t offset) const { return at(offset) == '}' || at(offset) == ']'; }
  bool opens(std::size_t offset) const { return at(offset) == '{' || at(offset) == '['; }
  bool is_key(std::size_t offset) const;
  std::string key_at(std::size_t offset) const;
  std::size_t token_after(std::size_t offset) const { return next_token(end_of_token(offset)); }

 private:
  std::size_t next_token(std::size_t offset) const;
  std::size_t end_of_token(std::size_t offset) const;
  std::size_t token_after_value(std::size_t offset) const;

  std::string_view text_;
};

}  // namespace rook
