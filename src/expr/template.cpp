#include "rook/expr/template.h"

#include "lexer.h"
#include "rook/value/json.h"

namespace rook::expr {
namespace {

constexpr std::string_view opener = "{{";
constexpr std::string_view closer = "}}";

// Where an expression lies in its template, without the spaces and comments around it.
struct Placeholder {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t after_closer = 0;
};

// Goes by tokens, since `}}` may also sit in quotes or close two maps.
Placeholder read_placeholder(std::string_view source, std::size_t opener_offset) {
  Lexer lexer = Lexer::in_template(source, opener_offset + opener.size());
  Token token = lexer.next();
  Placeholder placeholder{.begin = token.offset, .end = token.offset};
  int open_maps = 0;
  while (open_maps > 0 || !source.substr(token.offset).starts_with(closer)) {
    if (token.kind == Token::Kind::end) {
      throw ExpressionError("this '{{' is never closed", opener_offset,
                            "end the expression with '}}', or write {{ '{{' }} for the braces");
    }
    if (token.is("{")) ++open_maps;
    if (token.is("}") && open_maps > 0) --open_maps;
    placeholder.end = token.end();
    token = lexer.next();
  }
  if (placeholder.begin == placeholder.end) {
    throw ExpressionError("there is no expression between '{{' and '}}'", opener_offset);
  }
  placeholder.after_closer = token.offset + closer.size();
  return placeholder;
}

// Makes the offset of an error count from the start of the template.
template <typename Work>
auto at_offset(std::size_t offset, const Work& work) {
  try {
    return work();
  } catch (const ExpressionError& error) {
    throw ExpressionError(error.what(), offset + error.offset(), error.hint());
  }
}

Value evaluate_part(const Template::Part& part, const Scope& scope) {
  return at_offset(part.offset, [&] { return part.expression->evaluate(scope); });
}

}  // namespace

Template Template::parse(std::string_view source) {
  Template parsed;
  parsed.source_ = source;
  for (std::size_t offset = 0; offset < source.size();) {
    const auto text = source.substr(offset, source.find(opener, offset) - offset);
    if (!text.empty()) {
      parsed.parts_.push_back({.text = std::string(text), .offset = offset});
      offset += text.size();
      continue;
    }
    const Placeholder found = read_placeholder(source, offset);
    auto expression = at_offset(found.begin, [&] {
      return Expression::parse(source.substr(found.begin, found.end - found.begin));
    });
    parsed.parts_.push_back({.expression = std::move(expression), .offset = found.begin});
    offset = found.after_closer;
  }
  return parsed;
}

Value Template::evaluate(const Scope& scope) const {
  return is_single_expression() ? evaluate_part(parts_.front(), scope) : Value(render(scope));
}

std::string Template::render(const Scope& scope) const {
  std::string text;
  for (const Part& part : parts_) {
    if (part.expression) {
      text += to_plain_text(evaluate_part(part, scope));
    } else {
      text += part.text;
    }
  }
  return text;
}

bool Template::is_single_expression() const {
  return parts_.size() == 1 && parts_.front().expression.has_value();
}

std::vector<Reference> Template::references() const {
  std::vector<Reference> references;
  for (const Part& part : parts_) {
    if (!part.expression) continue;
    for (Reference reference : part.expression->references()) {
      reference.offset += part.offset;
      references.push_back(std::move(reference));
    }
  }
  return references;
}

}  // namespace rook::expr
