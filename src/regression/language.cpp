#include "language.h"

#include <algorithm>

#include "helper_names.h"
#include "words.h"

namespace rook::regression {

Code Language::text(std::string_view text) {
  return '"' + escape_text(text) + '"';
}

Code Language::list(Codes items) {
  return Code::enclose(Code::Brackets::square, std::move(items));
}

Code Language::list_of_texts(const Names& texts) {
  Codes items;
  std::ranges::transform(texts, std::back_inserter(items), text);
  return list(std::move(items));
}

bool Language::is_taken(std::string_view name) const {
  const auto is_spelled_alike = [&](const std::string& helper) { return spell(helper) == name; };
  return name == "RULE" || is_keyword(name) ||
         std::ranges::any_of(helper_names(), is_spelled_alike);
}

std::string Language::variable(const std::string& name) const {
  return is_taken(name) || name.ends_with('_') ? name + '_' : name;
}

Code Language::call(std::string_view helper, const Codes& positional, const Entries& options) {
  return use(helper) + arguments(positional, spelled(options));
}

Code Language::method(const Code& object, std::string_view name, const Codes& positional,
                      const Entries& options) const {
  return object + "." + spell(name) + arguments(positional, spelled(options));
}

Term Language::exact(const Term& term) {
  return term.type == Term::Type::helper_value ? term : Term{call("exact", {term.code})};
}

std::string Language::use(std::string_view helper) {
  return *used_.insert(spell(helper)).first;
}

Entries Language::spelled(Entries options) const {
  for (auto& [name, value] : options) {
    name = spell(name);
  }
  return options;
}

std::unique_ptr<Language> make_language(Runner runner) {
  return runner == Runner::node ? make_javascript() : make_python(runner);
}

}  // namespace rook::regression
