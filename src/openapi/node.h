#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rook/support/error.h"
#include "rook/value/value.h"

namespace rook::openapi {

struct Document {
  SourceFile source;
  std::filesystem::path path;  // Empty if the app served it.
  Value root;
};

// A place in a document, which may be missing. What has the wrong kind reads as missing too, so
// one slip in a description costs no more than the part that it is in.
class Node {
 public:
  Node() = default;
  Node(const Value* value, const Document* document) : value_(value), document_(document) {}

  explicit operator bool() const { return value_ != nullptr && !value_->is_null(); }
  bool is_map() const { return value_ != nullptr && value_->is_map(); }
  bool is_list() const { return value_ != nullptr && value_->is_list(); }
  // These two need a node that is not missing.
  const Value& value() const { return *value_; }
  const Document& document() const { return *document_; }

  Node operator[](std::string_view key) const;
  std::vector<Node> items() const;
  std::vector<std::pair<std::string, Node>> entries() const;

  // Of any scalar, since YAML reads an unquoted `2.0` or `404` as a number.
  std::string text() const;
  // Of a list, or of one scalar.
  std::vector<std::string> texts() const;
  bool is_true() const;
  std::optional<Number> number() const;

 private:
  const Value* value_ = nullptr;
  const Document* document_ = nullptr;
};

}  // namespace rook::openapi
