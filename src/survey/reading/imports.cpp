#include <algorithm>

#include "reading/codebase.h"
#include "reading/words.h"

namespace rook::survey {
namespace {

constexpr int max_reexports = 6;

// "shop/orders" for shop/orders.py, shop/orders/__init__.py and shop/orders/index.js.
std::string module_path(const std::string& file) {
  const auto stem = without_extension(file);
  return is_one_of(base_name(stem), {"__init__", "index"}) ? folder_of(stem) : stem;
}

std::string python_module_path(const Code& from, const std::string& module) {
  const auto dots = std::min(module.find_first_not_of('.'), module.size());
  std::string folder = dots == 0 ? "" : from.name();
  for (std::size_t up = 0; up < dots; ++up) {
    folder = folder_of(folder);
  }
  return in_folder(folder, join(split(module, '.'), "/"));
}

std::size_t shared_length(const std::string& left, const std::string& right) {
  return std::ranges::mismatch(left, right).in1 - left.begin();
}

}  // namespace

void Codebase::index_imports(const Code& code) {
  static const Pattern python_from(R"((?m)^[ \t]*from ([\w.]+) import (\([^)]*\)|.*))");
  static const Pattern python_module(R"((?m)^[ \t]*import ([\w.]+)(?: as (\w+))?)");
  static const Pattern js_import(R"((?:import|export)\s+([\w\s,{}*$]+?)\s*from\s*['"]([^'"]+))");
  static const Pattern js_require(
      R"((?:const|let|var)\s+([\w\s,{}:$]+?)\s*=\s*require\(['"]([^'"]+))");
  static const Pattern member(R"(([\w$]+|\*)(?:(?:\s+as\s+|\s*:\s*)([\w$]+))?)");
  by_module_name_.emplace(base_name(module_path(code.name())), &code);

  const auto add_members = [&](const std::string& list, const std::string& module, auto is_named) {
    for (const auto& item : member.find_all(list)) {
      const bool named = is_named(item) && item[1] != "*" && item[1] != "default";
      imports_[{&code, item[2].empty() ? item[1] : item[2]}] = {module, named ? item[1] : ""};
    }
  };
  if (code.language() == Language::python) {
    for (const auto& match : python_from.find_all(code.shape())) {
      add_members(match[2], match[1], [](const Match&) { return true; });
    }
    for (const auto& match : python_module.find_all(code.shape())) {
      const auto package = match[1].substr(0, match[1].find('.'));
      const bool renamed = !match[2].empty();
      imports_[{&code, renamed ? match[2] : package}] = {renamed ? match[1] : package, ""};
    }
  }
  if (code.language() != Language::javascript) return;
  for (const auto* pattern : {&js_import, &js_require}) {
    for (const auto& match : pattern->find_all(code.text())) {
      const auto brace = match[1].find('{');
      add_members(match[1], match[2], [&](const Match& item) { return item.begin > brace; });
    }
  }
}

const Code* Codebase::find_module(const Code& from, const std::string& module) const {
  static const Pattern extension(R"(\.[cm]?[jt]s$)");
  static const Pattern alias(R"(^[@~#]/?)");
  const bool relative = module.starts_with('.');
  std::string path = python_module_path(from, module);
  if (from.language() == Language::javascript) {
    if (!relative && !contains(module, "/")) return nullptr;
    const auto bare = alias.replace_all(extension.replace_all(module, ""), "");
    path = module_path(in_folder(relative ? folder_of(from.name()) : "", bare) + ".js");
  }
  const Code* best = nullptr;
  const auto [first, last] = by_module_name_.equal_range(base_name(path));
  for (auto entry = first; entry != last; ++entry) {
    const Code* code = entry->second;
    const auto own = module_path(code->name());
    const bool fits = own == path || (!relative && code != &from && own.ends_with("/" + path));
    if (!fits || code->language() != from.language()) continue;
    if (best == nullptr ||
        shared_length(code->name(), from.name()) > shared_length(best->name(), from.name())) {
      best = code;
    }
  }
  return best;
}

Symbol Codebase::trace(const Code& from, const std::string& dotted) const {
  return trace(from, split(dotted, '.'), max_reexports);
}

Symbol Codebase::trace(const Code& from, std::vector<std::string> names, int steps_left) const {
  if (names.empty()) return {&from, ""};
  const auto import = imports_.find({&from, names.front()});
  if (import == imports_.end() || steps_left == 0) return {&from, join(names, ".")};
  auto module = import->second.module;
  names.erase(names.begin());
  if (!import->second.name.empty()) names.insert(names.begin(), import->second.name);
  // What is taken from a Python package may be a module of its own.
  while (from.language() == Language::python && !names.empty()) {
    const auto inner = module + (module.ends_with('.') ? "" : ".") + names.front();
    if (find_module(from, inner) == nullptr) break;
    module = inner;
    names.erase(names.begin());
  }
  const Code* code = find_module(from, module);
  return code == nullptr ? Symbol{} : trace(*code, std::move(names), steps_left - 1);
}

}  // namespace rook::survey
