#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reading/code.h"

namespace rook::survey {

struct Excerpt {
  const Code* code = nullptr;
  Span span;

  std::string_view text() const { return code->text(span); }
};

// A top-level name in a file; with no name, the file as a module.
struct Symbol {
  const Code* code = nullptr;
  std::string name;
};

// The app's source files, and what the names in them stand for.
class Codebase {
 public:
  explicit Codebase(const std::vector<SourceFile>& sources);

  const std::deque<Code>& files() const { return files_; }

  // The file of a Python module or of a relative JavaScript import.
  const Code* find_module(const Code& from, const std::string& module) const;
  // Follows imports to where a name such as `orders.router` comes from. No file if it is a
  // library's.
  Symbol trace(const Code& from, const std::string& dotted) const;
  // The function or class that such a name most likely means; none if that is a toss-up.
  std::optional<Excerpt> find_definition(const Code& from, const std::string& dotted) const;
  // The text of a literal, or of literals and constant paths that are added or interpolated.
  std::optional<std::string> evaluate(const Code& code, std::optional<Span> expression) const;

 private:
  struct Import {
    std::string module;
    std::string name;  // Empty for the module itself.
  };

  void index_imports(const Code& code);
  void index_definitions(const Code& code);
  void index_constants(const Code& code);
  Symbol trace(const Code& from, std::vector<std::string> names, int steps_left) const;
  std::optional<std::string> find_constant(const Code& from, const std::string& dotted) const;
  std::optional<std::string> evaluate_term(const Code& code, std::string_view term) const;

  std::deque<Code> files_;
  std::multimap<std::string, const Code*> by_module_name_;
  std::map<std::pair<const Code*, std::string>, Import> imports_;
  std::map<std::string, std::vector<Excerpt>> definitions_;
  std::map<std::pair<const Code*, std::string>, std::string> constants_;  // Null: of any file.
};

}  // namespace rook::survey
