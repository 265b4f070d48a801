#include "references.h"

#include <algorithm>

namespace rook::expr {
namespace {

// The field that the node takes from its first child, if the source spells it out.
const std::string* constant_field(const Node& node) {
  if (node.kind == Node::Kind::field || node.kind == Node::Kind::has) return &node.name;
  if (node.kind != Node::Kind::index) return nullptr;
  const Node& key = node.children[1];
  return key.kind == Node::Kind::literal && key.value.is_text() ? &key.value.as_text() : nullptr;
}

std::optional<Reference> as_reference(const Node& node) {
  if (node.kind == Node::Kind::name) return Reference{.path = {node.name}, .offset = node.begin};
  const std::string* field = constant_field(node);
  if (field == nullptr) return std::nullopt;
  auto reference = as_reference(node.children[0]);
  if (reference) {
    reference->path.push_back(*field);
    reference->only_tested = node.kind == Node::Kind::has;
  }
  return reference;
}

void collect(const Node& node, std::vector<std::string_view>& variables,
             std::vector<Reference>& references) {
  if (auto reference = as_reference(node)) {
    if (std::ranges::find(variables, reference->path.front()) == variables.end()) {
      references.push_back(*std::move(reference));
    }
    return;
  }
  const auto outer_count = variables.size();
  for (const Node& child : node.children) {
    collect(child, variables, references);
    // A macro's variable is known in all but its first child.
    if (node.kind == Node::Kind::macro) variables.emplace_back(node.variable);
  }
  variables.resize(outer_count);
}

}  // namespace

std::vector<Reference> find_references(const Node& root) {
  std::vector<std::string_view> variables;
  std::vector<Reference> references;
  collect(root, variables, references);
  return references;
}

}  // namespace rook::expr
