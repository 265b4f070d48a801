#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rook/support/error.h"
#include "rook/value/value.h"

namespace rook::evidence {

// A value in a JSON file that knows where it stands, so that every complaint has a line. All
// complaints are thrown as SourceError.
class JsonCursor {
 public:
  JsonCursor(const SourceFile& file, Value value, std::string pointer = "",
             std::string name = "the file")
      : file_(&file),
        value_(std::move(value)),
        pointer_(std::move(pointer)),
        name_(std::move(name)) {}

  const Value& value() const { return value_; }
  // Empty if the key is missing or null.
  std::optional<JsonCursor> find(const std::string& key) const;
  JsonCursor get(const std::string& key) const;
  std::vector<JsonCursor> items() const;
  std::vector<std::pair<std::string, JsonCursor>> entries() const;

  const std::string& text() const;
  bool boolean() const;
  std::int64_t integer(std::int64_t low, std::int64_t high) const;

  // Refuses a file whose "version" is above `highest`. `what` is its kind: "manifest".
  void check_version(std::string_view what, int highest) const;

  // `below` is a path under this value, such as "params/qty".
  [[noreturn]] void fail(const std::string& message, const std::string& hint = "",
                         const std::string& below = "") const;

 private:
  void expect(Value::Kind kind) const;

  const SourceFile* file_;
  Value value_;
  std::string pointer_;
  std::string name_;
};

}  // namespace rook::evidence
