#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rook/expr/template.h"
#include "rook/support/error.h"
#include "rook/value/value.h"

namespace rook::model {

// Name and value pairs, in the order written.
template <typename T>
using Named = std::vector<std::pair<std::string, T>>;

// The same, where each name is a template.
template <typename T>
using TemplateNamed = std::vector<std::pair<expr::Template, T>>;

// A JSON value whose strings, keys included, are templates.
struct ValueTemplate {
  enum class Kind : std::uint8_t { constant, text, list, map };

  Kind kind = Kind::constant;
  Value constant;  // A null, boolean, number, or text with no `{{`.
  expr::Template text;
  std::vector<expr::Template> keys;  // Of a map: one for each item.
  std::vector<ValueTemplate> items;  // Of a list or map.

  Value evaluate(const expr::Scope& scope) const;
  std::vector<expr::Reference> references() const;
};

struct MultipartField {
  ValueTemplate content;
  std::optional<expr::Template> filename;
  std::optional<expr::Template> content_type;
};

struct Request {
  enum class BodyKind : std::uint8_t { none, json, form, multipart, text };

  std::string method;
  expr::Template target;  // Without base_path. It may hold a `?query`.
  TemplateNamed<ValueTemplate> query;
  TemplateNamed<expr::Template> headers;
  BodyKind body_kind = BodyKind::none;
  ValueTemplate json;
  TemplateNamed<ValueTemplate> form;
  TemplateNamed<MultipartField> multipart;
  expr::Template text;
  std::optional<expr::Expression> ok;
  Position position;  // Of the `request` key.

  // Those of all its templates, and of `ok`.
  std::vector<expr::Reference> references() const;
};

bool is_header_name(std::string_view name);

}  // namespace rook::model
