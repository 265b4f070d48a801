#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rook/expr/expression.h"

namespace rook::model {

// What is known, before the app runs, about the fields of a value or the names in a scope.
// Copies are cheap: they share their members until one changes.
class Names {
 public:
  bool open = true;    // It may have members other than those listed.
  std::string advice;  // For a name that it lacks and that is no slip of the fingers.

  static Names closed(const std::vector<std::string>& names = {}, std::string advice = {});

  // Makes `name` a member that has at least what `names` has.
  void add(const std::string& name, const Names& names);
  void add(const std::string& name) { add(name, Names()); }
  // Afterwards this describes a value that may be either.
  void merge(const Names& other);

  const Names* find(std::string_view name) const;
  std::vector<std::string> listed() const;

 private:
  using Members = std::map<std::string, Names, std::less<>>;

  std::shared_ptr<Members> members_;  // Null if there are none.
};

struct UnknownName {
  std::size_t offset = 0;
  std::string message;
  std::string hint;
};

// The first few. `references` are those of the expression or template `source`.
std::vector<UnknownName> find_unknown_names(const Names& visible, std::string_view source,
                                            const std::vector<expr::Reference>& references);

}  // namespace rook::model
