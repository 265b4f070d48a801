#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace rook::report {

// A piece of XML or HTML. Text becomes one only by being escaped, so none can be forgotten.
class Markup {
 public:
  Markup() = default;
  Markup(std::string_view text);
  Markup(const std::string& text) : Markup(std::string_view(text)) {}
  Markup(const char* text) : Markup(std::string_view(text)) {}
  Markup(std::initializer_list<Markup> parts);
  // Only for rook's own literals.
  static Markup verbatim(std::string source);

  Markup& operator+=(const Markup& more);
  bool empty() const { return source_.empty(); }
  const std::string& source() const { return source_; }

 private:
  std::string source_;
};

using Attributes = std::vector<std::pair<std::string_view, std::string>>;

Markup element(std::string_view name, const Attributes& attributes, const Markup& content);
// The name may be followed by classes, as in a selector: "span.badge.good".
Markup html(std::string_view selector, const Markup& content);

}  // namespace rook::report
