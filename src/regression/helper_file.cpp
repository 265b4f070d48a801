#include "helper_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>
#include <span>
#include <sstream>

#include "words.h"

namespace rook::regression {
namespace {

// Each comes after those that it needs while it loads. The first is the helper's opening comment.
constexpr std::string_view python_sources[] = {
#include "embedded/__init__.py.inc"
    ,
#include "embedded/errors.py.inc"
    ,
#include "embedded/decimals.py.inc"
    ,
#include "embedded/data.py.inc"
    ,
#include "embedded/values.py.inc"
    ,
#include "embedded/logic.py.inc"
    ,
#include "embedded/patterns.py.inc"
    ,
#include "embedded/functions.py.inc"
    ,
#include "embedded/times.py.inc"
    ,
#include "embedded/reply.py.inc"
    ,
#include "embedded/cookies.py.inc"
    ,
#include "embedded/wire.py.inc"
    ,
#include "embedded/scope.py.inc"
    ,
#include "embedded/server.py.inc"
    ,
#include "embedded/request.py.inc"
    ,
#include "embedded/client.py.inc"
    ,
#include "embedded/world.py.inc"
    ,
#include "embedded/run.py.inc"
    ,
#include "embedded/checks.py.inc"
    ,
#include "embedded/changes.py.inc"
    ,
#include "embedded/serial.py.inc"
    ,
#include "embedded/replay.py.inc"
    ,
};

constexpr std::string_view javascript_sources[] = {
#include "embedded/index.mjs.inc"
    ,
#include "embedded/errors.mjs.inc"
    ,
#include "embedded/decimals.mjs.inc"
    ,
#include "embedded/data.mjs.inc"
    ,
#include "embedded/values.mjs.inc"
    ,
#include "embedded/logic.mjs.inc"
    ,
#include "embedded/patterns.mjs.inc"
    ,
#include "embedded/functions.mjs.inc"
    ,
#include "embedded/times.mjs.inc"
    ,
#include "embedded/reply.mjs.inc"
    ,
#include "embedded/cookies.mjs.inc"
    ,
#include "embedded/wire.mjs.inc"
    ,
#include "embedded/scope.mjs.inc"
    ,
#include "embedded/server.mjs.inc"
    ,
#include "embedded/request.mjs.inc"
    ,
#include "embedded/client.mjs.inc"
    ,
#include "embedded/world.mjs.inc"
    ,
#include "embedded/run.mjs.inc"
    ,
#include "embedded/checks.mjs.inc"
    ,
#include "embedded/changes.mjs.inc"
    ,
#include "embedded/serial.mjs.inc"
    ,
#include "embedded/replay.mjs.inc"
    ,
};

constexpr std::string_view docstring_quotes = R"(""")";

// A source file, taken apart.
struct Source {
  std::vector<std::string> imports;  // Those of the standard library.
  std::string body;
};

bool is_import(const std::string& line) {
  return line.starts_with("import ") || line.starts_with("from ") ||
         line.starts_with("/** @import ") || line.starts_with("export * from ");
}

bool has_open_bracket(const std::string& statement) {
  return statement.find_first_of("({") != std::string::npos &&
         statement.find_first_of(")}") == std::string::npos;
}

bool names_a_sibling(const std::string& statement) {
  return statement.starts_with("from .") || statement.find("from \"./") != std::string::npos;
}

std::string with_short_gaps(std::string text, const std::string& longest_gap) {
  const std::string too_long = longest_gap + '\n';
  for (auto at = text.find(too_long); at != std::string::npos; at = text.find(too_long, at)) {
    text.erase(at, 1);
  }
  text.erase(text.find_last_not_of('\n') + 1);
  return text;
}

Source take_apart(std::string_view text) {
  Source source;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(docstring_quotes) && line.size() > docstring_quotes.size() &&
        line.ends_with(docstring_quotes)) {
      // In the middle of the helper, a file's one-line docstring can only be a comment.
      line = "# " + line.substr(docstring_quotes.size(), line.size() - 2 * docstring_quotes.size());
    }
    if (!is_import(line)) {
      source.body += line + '\n';
      continue;
    }
    for (std::string more; has_open_bracket(line) && std::getline(lines, more);) {
      line += more;
    }
    if (!names_a_sibling(line)) source.imports.push_back(line);
  }
  return source;
}

// `__future__` must come first, and each `from` line names one module only once.
std::string merge_python_imports(const std::set<std::string>& statements) {
  std::string merged = "from __future__ import annotations\n\n";
  std::map<std::string, std::set<std::string>> names_by_module;
  for (const std::string& statement : statements) {
    const auto words = split_words(statement, " ,()");
    if (words.front() == "import") {
      merged += statement + '\n';
    } else if (words[1] != "__future__") {
      names_by_module[words[1]].insert(words.begin() + 3, words.end());
    }
  }
  for (const auto& [module, names] : names_by_module) {
    merged += fmt::format("from {} import {}\n", module, fmt::join(names, ", "));
  }
  return merged;
}

std::string join(std::span<const std::string_view> sources, bool is_python) {
  const std::string gap = is_python ? "\n\n\n" : "\n\n";
  std::set<std::string> imports;
  std::vector<std::string> bodies;
  for (const std::string_view text : sources) {
    const Source source = take_apart(text);
    imports.insert(source.imports.begin(), source.imports.end());
    bodies.push_back(with_short_gaps(source.body, gap));
  }
  const std::string import_lines =
      is_python ? merge_python_imports(imports) : fmt::format("{}\n", fmt::join(imports, "\n"));
  return fmt::format("{}\n\n{}\n{}\n", bodies.front(), import_lines,
                     fmt::join(bodies.begin() + 1, bodies.end(), gap));
}

}  // namespace

File helper_file(Runner runner) {
  if (runner == Runner::node) return {"rook_helper.mjs", join(javascript_sources, false)};
  return {"rook_helper.py", join(python_sources, true)};
}

}  // namespace rook::regression
