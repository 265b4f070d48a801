#include "reading/words.h"
#include "routes/routes.h"

// Routers without a framework: tables of paths, and chains of conditions.
namespace rook::survey {
namespace {

constexpr std::size_t max_line_length = 400;
constexpr std::size_t max_bytes_to_heading = 32 << 10;

std::string inside(const Code& code, Span literal) {
  if (literal.end - literal.begin < 2) return "";
  return std::string(code.text({literal.begin + 1, literal.end - 1}));
}

bool looks_like_path(const std::string& text) {
  static const Pattern path(R"(^\^?\\?/\S*$)");
  return path.occurs_in(text);
}

Span line_around(const Code& code, Span literal) {
  const auto line = code.shape({literal.end, code.shape().size()}).substr(0, max_line_length);
  return {code.line_start(literal.begin), literal.end + std::min(line.find('\n'), line.size())};
}

// A `case` goes on until the next one.
Span case_from(const Code& code, std::size_t begin) {
  static const Pattern label(R"(^(case|default)\b)");
  Span whole = code.block_from(begin);
  while (true) {
    const auto next = code.shape().find_first_not_of(" \t\n;", whole.end);
    if (next == std::string::npos || label.occurs_in(code.shape({next, code.shape().size()})))
      break;
    const auto statement = code.block_from(next);
    if (statement.end <= next) break;
    whole.end = statement.end;
  }
  return whole;
}

// The statement or row that the literal is in, or the function that this ends by naming.
Excerpt handler_around(const RouteReading& reading, Span literal) {
  static const Pattern named_last(R"([,:=]\s*([A-Za-z_][\w.]*)[\s)\]},;]*$)");
  const auto& code = reading.code;
  const auto begin = code.shape().find_first_not_of(" \t}", code.line_start(literal.begin));
  const bool is_case = code.shape({begin, literal.begin}).starts_with("case ");
  const auto row = is_case && code.language() != Language::python ? case_from(code, begin)
                                                                  : code.block_from(begin);
  if (code.line_at(row.begin) != code.line_at(row.end)) return {&code, row};
  const auto name = named_last.extract(code.shape(row));
  return reading.codebase.find_definition(code, name).value_or(Excerpt{&code, row});
}

// The method that the line names, else that of the `do_POST` or `if` that the line is under.
std::vector<std::string> methods_around(const Code& code, Span literal) {
  static const Pattern tests_path(
      R"((?i)^\s*(\}? ?(el(se )?)?if\b|case\b|(\w+ )?\w+ ?=.*(match|exec)))");
  static const Pattern heading(R"(def do_([A-Z]+)|(?i:method|command).*["']([A-Z]+)["'])");
  static const Pattern requests(R"((?i)\b(fetch|\w*request|urlopen|curl)\()");
  const auto line = line_around(code, literal);
  if (requests.occurs_in(code.shape(line))) return {};
  auto methods = methods_in(code.text(line), {});
  if (!methods.empty() || !tests_path.occurs_in(code.text(line))) return methods;
  const auto indent_at = [&](std::size_t start) {
    return code.shape().find_first_not_of(" \t", start) - start;
  };
  auto indent = indent_at(line.begin);
  const auto limit = line.begin - std::min(line.begin, max_bytes_to_heading);
  for (auto end = line.begin; end > limit && indent > 0; end = code.line_start(end - 1)) {
    const Span above{code.line_start(end - 1), end};
    if (trim(code.shape(above)).empty() || indent_at(above.begin) >= indent) continue;
    indent = indent_at(above.begin);
    if (const auto method = heading.extract(code.text(above)); is_method(method)) return {method};
  }
  // As in `if (match && method === "POST")`, below the line that matched the path.
  const auto below = line_around(code, {line.end, std::min(line.end + 1, code.shape().size())});
  const auto method = heading.extract(code.text({line.end, below.end}));
  return is_method(method) ? std::vector{method} : methods;
}

}  // namespace

void read_hand_rolled_routes(const RouteReading& reading) {
  static const Pattern with_method(R"(^\^?(GET|POST|PUT|PATCH|DELETE) +(\\?/\S*)$)");
  static const Pattern takes_apart(
      R"((split|strip|join|replace|[sS]uffix|[pP]refix|[wW]ith)\(\s*$)");
  const auto& code = reading.code;
  for (const auto& literal : code.literals()) {
    if (literal.end - code.line_start(literal.begin) > max_line_length) continue;
    const auto text = inside(code, literal);
    if (const auto match = with_method.find(text)) {
      reading.table.add_route({&code}, (*match)[1], (*match)[2], handler_around(reading, literal));
    } else if (looks_like_path(text) && !takes_apart.occurs_in(code.shape(
                                            {code.line_start(literal.begin), literal.begin}))) {
      for (const auto& method : methods_around(code, literal)) {
        reading.table.add_route({&code}, method, text, handler_around(reading, literal));
      }
    }
  }
}

}  // namespace rook::survey
