#include "source/definitions.h"

#include <algorithm>
#include <set>
#include <span>

#include "rook/support/splitting.h"
#include "rook/survey/pattern.h"

namespace rook::mapper::source {
namespace {

using survey::Pattern;
using Lines = std::span<const std::string_view>;

std::string text_of(Lines lines) {
  std::string text;
  for (const std::string_view line : lines) {
    text.append(line).push_back('\n');
  }
  return text;
}

Lines block_at_start(Lines lines) {
  constexpr std::size_t most_lines = 150;
  const std::size_t indent = lines.front().find_first_not_of(" \t");
  std::size_t end = 1;
  for (; end < std::min(lines.size(), most_lines); ++end) {
    const std::size_t own = lines[end].find_first_not_of(" \t");
    // A signature may close, and a body open, on a line of its own.
    if (own <= indent && lines[end][own] != ')' && lines[end][own] != '{') break;
  }
  return lines.first(end);
}

}  // namespace

Definitions::Definitions(const survey::Survey& survey) : survey_(survey) {
  static const Pattern type(R"(^[\w\s]*?\b(?:class|record|interface|type|struct)\s+([A-Z]\w*)|)"
                            R"(^type (\w+) struct\b)");
  static const Pattern function(
      R"(^[\w\s]*?\b(?:def|function|func)\s+(?:\([^)]*\)\s*)?(\w+)|)"
      R"((?:const |let |exports\.)(\w+)\s*=\s*(?:\w+\()?(?:async\b|function\b|\([^)]*\)\s*=>|)"
      R"((?:z|Joi|yup)\.object)|(?:const|let) (\w*[sS]chema\w*)\s*=|^\s+async (\w+)\()");
  for (const SourceFile& file : survey.sources) {
    const auto lines = lines_of(file.text);
    for (std::size_t index = 0; index < lines.size(); ++index) {
      const bool is_type = type.occurs_in(lines[index]);
      if (!is_type && !function.occurs_in(lines[index])) continue;
      const std::string name = *(is_type ? type : function).first(lines[index]);
      by_name_[name].push_back(
          {file.name, text_of(block_at_start(Lines(lines).subspan(index))), is_type});
    }
  }
}

// One in the same file, or else the only one of its name.
const Definitions::Definition* Definitions::find(const std::string& name,
                                                 const std::string& file) const {
  const auto found = by_name_.find(name);
  if (found == by_name_.end()) return nullptr;
  const auto near = std::ranges::find(found->second, file, &Definition::file);
  if (near != found->second.end()) return &*near;
  return found->second.size() == 1 ? &found->second.front() : nullptr;
}

std::string Definitions::type_named(const std::string& name) const {
  const auto found = by_name_.find(name);
  if (found == by_name_.end()) return "";
  const auto type = std::ranges::find(found->second, true, &Definition::is_type);
  return type != found->second.end() ? type->text : "";
}

std::string Definitions::code_behind(const survey::Route& route) const {
  static const Pattern quoted(R"("[^"\n]*"|'[^'\n]*')");
  static const Pattern use(R"(([A-Za-z_]\w*)\s*[(,)\n]|(\w*[sS]chema\w*))");
  constexpr int most_calls_deep = 2;
  constexpr std::size_t most_functions = 16;
  const SourceFile* file = survey_.find_file(route.file);
  if (file == nullptr || route.first_line < 1) return "";
  const auto lines = lines_of(file->text);
  const auto last = std::min(static_cast<std::size_t>(route.last_line), lines.size());
  const auto first = std::min(static_cast<std::size_t>(route.first_line - 1), last);

  std::string code = text_of(Lines(lines).subspan(first, last - first));
  std::string newest = code;
  std::set<std::string> followed;
  for (int depth = 0; depth < most_calls_deep; ++depth) {
    std::string found;
    for (const std::string& name : use.all(quoted.replace_all(newest, "''"))) {
      const Definition* definition = find(name, route.file);
      if (definition == nullptr || definition->is_type || followed.size() >= most_functions)
        continue;
      const std::string heading = definition->text.substr(0, definition->text.find('\n'));
      if (code.find(heading) == std::string::npos && followed.insert(name).second) {
        found += definition->text;
      }
    }
    code += found;
    newest = std::move(found);
  }
  return code;
}

}  // namespace rook::mapper::source
