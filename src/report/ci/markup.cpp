#include "markup.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "rook/support/text.h"

namespace rook::report {

// XML has no way to write a control character, U+FFFE or U+FFFF, not even as a reference.
Markup::Markup(std::string_view text) {
  using Escape = std::pair<std::string_view, std::string_view>;
  static constexpr std::array<Escape, 6> escapes{{{"&", "&amp;"},
                                                  {"<", "&lt;"},
                                                  {">", "&gt;"},
                                                  {"\"", "&quot;"},
                                                  {"\xEF\xBF\xBE", "\uFFFD"},
                                                  {"\xEF\xBF\xBF", "\uFFFD"}}};
  const std::string valid = printable(text);
  for (std::string_view rest = valid; !rest.empty();) {
    const auto* escape = std::ranges::find_if(
        escapes, [&](const Escape& candidate) { return rest.starts_with(candidate.first); });
    const bool is_plain = escape == escapes.end();
    source_ += is_plain ? rest.substr(0, 1) : escape->second;
    rest.remove_prefix(is_plain ? 1 : escape->first.size());
  }
}

Markup::Markup(std::initializer_list<Markup> parts) {
  for (const Markup& part : parts) {
    *this += part;
  }
}

Markup Markup::verbatim(std::string source) {
  Markup markup;
  markup.source_ = std::move(source);
  return markup;
}

Markup& Markup::operator+=(const Markup& more) {
  source_ += more.source_;
  return *this;
}

Markup element(std::string_view name, const Attributes& attributes, const Markup& content) {
  std::string start(name);
  for (const auto& [key, value] : attributes) {
    start += fmt::format(" {}=\"{}\"", key, Markup(value).source());
  }
  return Markup::verbatim(fmt::format("<{}>{}</{}>", start, content.source(), name));
}

Markup html(std::string_view selector, const Markup& content) {
  const std::size_t dot = selector.find('.');
  if (dot == std::string_view::npos) return element(selector, {}, content);
  std::string classes(selector.substr(dot + 1));
  std::ranges::replace(classes, '.', ' ');
  return element(selector.substr(0, dot), {{"class", classes}}, content);
}

}  // namespace rook::report
