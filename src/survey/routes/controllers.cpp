#include "reading/words.h"
#include "routes/routes.h"

namespace rook::survey {
namespace {

struct Annotation {
  std::string name;
  std::string path;
  Span whole;
};

Annotation read_annotation(const RouteReading& reading, const Match& match) {
  const auto& code = reading.code;
  if (code.shape()[match.end] != '(') return {match[1], "", {match.begin, match.end}};
  const Call call{match, {match.begin, code.after_brackets(match.end)}, code.parts(match.end)};
  auto path = code.argument(call, 0, "value");
  if (!path) path = code.named(call.arguments, "path");
  if (path && contains("{[", code.shape(*path).substr(0, 1))) {
    const auto paths = code.parts(path->begin);
    path = paths.empty() ? std::nullopt : std::optional(paths.front());
  }
  return {match[1], reading.evaluate(path).value_or(""), call.whole};
}

// Where the class or method starts that an annotation is on.
std::size_t skip_annotations(const Code& code, std::size_t offset) {
  static const Pattern annotation(R"(^\s*@[\w.]+)");
  while (const auto match = annotation.find(code.shape({offset, code.shape().size()}))) {
    offset += match->end;
    if (code.shape()[offset] == '(') offset = code.after_brackets(offset);
  }
  return std::min(code.shape().find_first_not_of(" \t\n", offset), code.shape().size());
}

// A signature may go on over several lines, with `throws`, before its body.
std::size_t end_of_method(const Code& code, std::size_t start) {
  static const Pattern throws(R"(^\s*throws\b)");
  const auto end = code.block_from(start).end;
  const auto more = throws.find(code.shape({end, code.shape().size()}));
  return more ? code.block_from(end + more->end).end : end;
}

}  // namespace

void read_controller_routes(const RouteReading& reading) {
  static const Pattern mapping(R"(@(Get|Post|Put|Patch|Delete|Request|Controller)(?:Mapping)?\b)");
  static const Pattern is_class(R"(^(\w+\s+)*(class|interface)\s)");
  const auto& code = reading.code;
  if (contains(code.shape(), "@FeignClient")) return;
  std::string prefix;
  for (const auto& match : mapping.find_all(code.shape())) {
    if (match[0] == "@Request") continue;
    const auto annotation = read_annotation(reading, match);
    const auto start = skip_annotations(code, annotation.whole.end);
    if (is_class.occurs_in(code.shape({start, code.shape().size()}))) {
      if (annotation.name == "Request" || code.language() != Language::java)
        prefix = annotation.path;
      continue;
    }
    const Excerpt handler{&code, {match.begin, end_of_method(code, start)}};
    for (const auto& method : is_method(annotation.name)
                                  ? std::vector{annotation.name}
                                  : methods_in(code.text(annotation.whole))) {
      reading.table.add_route({&code}, method, join({prefix, annotation.path}, "/"), handler);
    }
  }
}

}  // namespace rook::survey
