#include "reading/codebase.h"

#include "reading/words.h"
#include "rook/support/interrupt.h"
#include "rook/support/text.h"

namespace rook::survey {
namespace {

constexpr std::size_t max_namesakes = 200;

const Pattern& definition_pattern(Language language) {
  static const Pattern python(R"((?m)^[ \t]*(?:async def|def|class) (\w+))");
  static const Pattern go(R"((?m)^func (?:\([^)]*\) )?(\w+))");
  static const Pattern javascript(
      R"((?m)^[ \t]*(?:export |default |async |static |public |private )*(?:function\*? ?([\w$]+))"
      R"(|(?:const |let |var |(?:module\.)?exports\.)?([\w$]+)(?:: ?[\w<>., ]+?)? ?[=:] ?)"
      R"((?:\w+\(\s*)?(?:async\b|function\b|\([^()]*\)[^=\n]*=>|\w+ ?=>))"
      R"(|([\w$]+) ?\([^()]*\)(?::[^{\n]+)? ?\{))");
  if (language == Language::python) return python;
  return language == Language::go ? go : javascript;
}

// "order" for `h.orderHandler.Create`: a hint at which `Create` is meant.
std::string subject_of(const std::string& dotted) {
  static const Pattern role(R"(_?(handlers?|controllers?|ctrl|views?|service|api|s)$)");
  const auto names = split(lower_ascii(dotted), '.');
  return names.size() < 2 ? "" : role.replace_all(names[names.size() - 2], "");
}

int closeness(const Excerpt& candidate, const Code& home, const std::string& subject) {
  const auto heading = candidate.text().substr(0, candidate.text().find(')'));
  const bool on_subject =
      subject.size() > 2 &&
      contains(lower_ascii(candidate.code->name() + std::string(heading)), subject);
  // Of a service's Create and a handler's, a route means the one that takes a request.
  static const Pattern takes_request(R"(^.*(ResponseWriter|(gin|echo)\.Context|\breq\b|Handler))");
  return (candidate.code == &home ? 4 : 0) + (on_subject ? 5 : 0) +
         (takes_request.occurs_in(candidate.text()) ? 2 : 0) +
         (folder_of(candidate.code->name()) == folder_of(home.name()) ? 1 : 0);
}

}  // namespace

Codebase::Codebase(const std::vector<SourceFile>& sources) {
  for (const auto& source : sources) {
    throw_if_interrupted();
    const Code& code = files_.emplace_back(source);
    index_imports(code);
    index_definitions(code);
    index_constants(code);
  }
}

void Codebase::index_definitions(const Code& code) {
  if (code.language() == Language::java || code.language() == Language::other) return;
  for (const auto& match : definition_pattern(code.language()).find_all(code.shape())) {
    const auto name = match.first_group();
    if (is_one_of(name, {"if", "for", "while", "switch", "catch", "function"})) continue;
    auto& namesakes = definitions_[name];
    if (namesakes.size() < max_namesakes)
      namesakes.push_back({&code, code.block_from(match.begin)});
  }
}

void Codebase::index_constants(const Code& code) {
  static const Pattern constant(
      R"((?m)^[ \t]*(?:[A-Za-z]+ )*(\w+)(?:: ?\w+)?[ \t]*:?= ?["'`](/[^"'`\s{]*)["'`];?[ \t]*$)");
  for (const auto& match : constant.find_all(code.text())) {
    constants_.try_emplace({&code, match[1]}, match[2]);
    constants_.try_emplace({nullptr, match[1]}, match[2]);
  }
}

std::optional<Excerpt> Codebase::find_definition(const Code& from,
                                                 const std::string& dotted) const {
  const auto symbol = trace(from, dotted);
  if (symbol.code == nullptr) return std::nullopt;
  const auto namesakes = definitions_.find(last_member(symbol.name.empty() ? dotted : symbol.name));
  if (namesakes == definitions_.end()) return std::nullopt;
  const auto subject = subject_of(symbol.name);
  std::optional<Excerpt> best;
  int best_score = -1;
  for (const auto& candidate : namesakes->second) {
    if (candidate.code->language() != from.language()) continue;
    const int score = closeness(candidate, *symbol.code, subject);
    if (score == best_score) best.reset();
    if (score > best_score) best = candidate;
    best_score = std::max(best_score, score);
  }
  return best;
}

std::optional<std::string> Codebase::find_constant(const Code& from,
                                                   const std::string& dotted) const {
  const auto name = last_member(dotted);
  if (const auto own = constants_.find({&from, name}); own != constants_.end()) return own->second;
  // A plain word such as `path` is a local variable, whatever another file means by it.
  if (dotted == lower_ascii(name)) return std::nullopt;
  const auto other = constants_.find({nullptr, name});
  return other == constants_.end() ? std::nullopt : std::optional(other->second);
}

std::optional<std::string> Codebase::evaluate_term(const Code& code, std::string_view term) const {
  static const Pattern name(R"(^[\w.]+$)");
  static const Pattern literal(R"re(^([rfu]*)(?:"([^"]*)"|'([^']*)'|`([^`]*)`)$)re");
  static const Pattern hole(R"(\$?\{([\w.]+)\})");
  static const Pattern doubled_brace(R"(([{}])[{}])");
  if (name.occurs_in(term)) return find_constant(code, std::string(term));
  const auto match = literal.find(term);
  if (!match) return std::nullopt;
  std::string text = (*match)[2] + (*match)[3] + (*match)[4];
  const bool is_format = contains((*match)[1], "f");
  if (!is_format && !contains(text, "${")) return text;
  std::string filled;
  std::size_t copied = 0;
  for (const auto& place : hole.find_all(text)) {
    const bool is_parameter =
        is_format ? place.begin > 0 && text[place.begin - 1] == '{' : !place[0].starts_with('$');
    if (is_parameter) continue;
    const auto value = find_constant(code, place[1]);
    if (!value && place.begin > 0) return std::nullopt;
    filled += text.substr(copied, place.begin - copied) + value.value_or("");
    copied = place.end;
  }
  return doubled_brace.replace_all(filled + text.substr(copied), R"(\1)");
}

std::optional<std::string> Codebase::evaluate(const Code& code,
                                              std::optional<Span> expression) const {
  if (!expression) return std::nullopt;
  std::string whole;
  for (auto begin = expression->begin; begin < expression->end;) {
    const auto length = code.shape({begin, expression->end}).find('+');
    const auto end = length == std::string_view::npos ? expression->end : begin + length;
    const auto term = evaluate_term(code, trim(code.text({begin, end})));
    if (!term) return std::nullopt;
    whole += *term;
    begin = end + 1;
  }
  return whole;
}

}  // namespace rook::survey
