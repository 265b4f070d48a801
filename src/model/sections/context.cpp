#include "sections/context.h"

#include <fmt/format.h>

#include "rook/support/text.h"
#include "yaml/locate.h"

namespace rook::model {
namespace {

constexpr std::size_t max_quoted_characters = 40;

std::string describe(const Node& node) {
  if (node.is_null()) return "nothing";
  if (node.is_list()) return "a list";
  if (node.is_map()) return "a map";
  const auto shown = shorten(node.text.substr(0, node.text.find('\n')), max_quoted_characters);
  return node.kind == Node::Kind::text ? fmt::format("the text '{}'", shown) : shown;
}

// The part of a step or rule that a key such as "params/qty" or "scope/1" names.
const Node& find_part(const Node& node, std::string_view key) {
  const auto slash = key.find('/');
  const auto* part = node.find(key.substr(0, slash));
  if (part == nullptr) return node;
  if (slash == std::string_view::npos) return *part;

  const auto name = key.substr(slash + 1);
  for (const auto& entry : part->entries) {
    if (entry.name() == name) return *entry.key;
  }
  for (std::size_t index = 0; index < part->items.size(); ++index) {
    if (std::to_string(index) == name) return *part->items[index];
  }
  return *part;
}

}  // namespace

void Context::report(const Node& node, std::string message, std::string hint) {
  if (node.is_broken()) return;
  mistakes_.add(node.offset, std::move(message), std::move(hint));
}

void Context::report_within(const Node& scalar, std::size_t index, std::string message,
                            std::string hint) {
  mistakes_.add(offset_within(scalar, index), std::move(message), std::move(hint));
}

void Context::report_kind(const Node& node, std::string_view expected, std::string hint) {
  report(node, fmt::format("expected {}, but found {}", expected, describe(node)), std::move(hint));
}

void Context::report_undeclared(const Node& node, std::string message, std::string hint) {
  if (node.is_broken()) return;
  hold_back({node.offset, std::move(message), std::move(hint)});
}

void Context::report_undeclared(const Node& scalar, const UnknownName& unknown) {
  hold_back({offset_within(scalar, unknown.offset), unknown.message, unknown.hint});
}

void Context::report_undeclared(const Node& node, const Misfit& misfit) {
  report_undeclared(find_part(node, misfit.key), misfit.message, misfit.hint);
}

void Context::check_count(const Node* collection, std::size_t most, std::string_view what) {
  if (collection == nullptr || collection->items.size() + collection->entries.size() <= most)
    return;
  report(*collection, fmt::format("there are too many {}", what),
         fmt::format("the limit is {}", most));
  release_undeclared();
  mistakes_.raise();
}

void Context::finish() {
  release_undeclared();
  if (!mistakes_.empty()) mistakes_.raise();
}

// Each hint takes a search through all that is declared, so there cannot be any number of them.
void Context::hold_back(UnknownName mistake) {
  undeclared_.push_back(std::move(mistake));
  if (undeclared_.size() <= max_mistakes_shown) return;
  release_undeclared();
  if (!mistakes_.empty()) mistakes_.raise_early();
}

void Context::release_undeclared() {
  if (declarations_lost_) return;
  for (const auto& [offset, message, hint] : undeclared_)
    mistakes_.add(offset, message, hint);
}

std::size_t Context::offset_within(const Node& scalar, std::size_t index) const {
  return locator_for(scalar).offset_of(index);
}

}  // namespace rook::model
