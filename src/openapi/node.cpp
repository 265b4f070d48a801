#include "node.h"

#include "rook/value/json.h"

namespace rook::openapi {

Node Node::operator[](std::string_view key) const {
  return {value_ == nullptr ? nullptr : value_->find(key), document_};
}

std::vector<Node> Node::items() const {
  std::vector<Node> nodes;
  if (!is_list()) return nodes;
  for (const auto& item : value_->as_list())
    nodes.emplace_back(&item, document_);
  return nodes;
}

std::vector<std::pair<std::string, Node>> Node::entries() const {
  std::vector<std::pair<std::string, Node>> nodes;
  if (!is_map()) return nodes;
  for (const auto& [key, value] : value_->as_map())
    nodes.emplace_back(key, Node(&value, document_));
  return nodes;
}

std::string Node::text() const {
  return *this && !is_map() && !is_list() ? to_plain_text(*value_) : "";
}

std::vector<std::string> Node::texts() const {
  std::vector<std::string> texts;
  for (const auto& item : is_list() ? items() : std::vector{*this}) {
    if (auto text = item.text(); !text.empty()) texts.push_back(std::move(text));
  }
  return texts;
}

bool Node::is_true() const {
  return text() == "true";
}

std::optional<Number> Node::number() const {
  if (!*this) return std::nullopt;
  return value_->is_number() ? value_->as_number() : Number::parse(text());
}

}  // namespace rook::openapi
