#include "yaml/parse.h"

#include <fmt/format.h>
#include <yaml-cpp/emitterstyle.h>
#include <yaml-cpp/eventhandler.h>

#include <algorithm>
#include <map>
#include <utility>

#include "rook/support/text.h"
#include "yaml/feed.h"
#include "yaml/locate.h"
#include "yaml/mark.h"
#include "yaml/scalar.h"
#include "yaml/surrogates.h"
#include "yaml/syntax_error.h"

namespace rook::model::yaml {
namespace {

// A few hundred bytes of aliases can stand for billions of nodes.
constexpr std::size_t max_size = 500'000;
constexpr std::size_t max_depth = 100;
constexpr std::string_view core_tag_prefix = "tag:yaml.org,2002:";

// The kind of node that one of YAML's own tags, such as `!!str`, asks for.
std::optional<Node::Kind> kind_of_tag(std::string_view tag) {
  static const std::map<std::string_view, Node::Kind> kinds{
      {"str", Node::Kind::text},     {"int", Node::Kind::number}, {"float", Node::Kind::number},
      {"bool", Node::Kind::boolean}, {"null", Node::Kind::null},  {"seq", Node::Kind::list},
      {"map", Node::Kind::map}};
  if (!tag.starts_with(core_tag_prefix)) return std::nullopt;
  const auto found = kinds.find(tag.substr(core_tag_prefix.size()));
  return found == kinds.end() ? std::nullopt : std::optional(found->second);
}

// Works from the parser's events, since yaml-cpp's own tree forgets quotes, merges nothing and
// can hold cycles.
class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(Mistakes& mistakes)
      : mistakes_(mistakes), source_(mistakes.file().text), feed_(join_surrogate_pairs(source_)) {}

  NodePtr build() {
    if (const auto error = feed_.parse(*this, Feed::Documents::all)) fail(*error);
    return root_ ? root_ : std::make_shared<const Node>();
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    const auto offset = std::min(offset_of(mark), source_.size());
    const bool has_dashes = source_.substr(offset).starts_with("---") && offset > document_start_;
    if (root_ && !has_dashes) {
      fail(explain_syntax_error(source_, offset, "text follows the end of the document"));
    }
    document_start_ = offset;
  }

  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Node node{.plain = true, .offset = find_start(source_, offset_of(mark)).content};
    const bool is_value = !open_.empty() && open_.back().key;
    // The mark of an empty value is that of whatever comes next.
    const auto rest = source_.substr(node.offset);
    const auto word = rest.substr(0, rest.find_first_of(is_value ? " \t\n,]}" : " \t\n,]}:"));
    if (!word.empty() && kind_of_plain(word) == Node::Kind::null) {
      node.text = word;
    } else if (is_value) {
      node.offset = open_.back().key->offset;
    }
    finish(std::move(node), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      fail({offset_of(mark), "this alias is inside its own anchor", "a value cannot hold itself"});
    }
    place(found->second, offset_of(mark));
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    const auto start = find_start(source_, offset_of(mark));
    const char first = start.content < source_.size() ? source_[start.content] : ' ';
    const bool quoted = first == '"' || first == '\'';
    Node node{.text = value,
              .plain = !quoted && first != '|' && first != '>',
              .offset = start.content,
              .size = 1 + value.size() / text_bytes_per_value};
    if (quoted && !find_closing_quote(source_, node.offset)) fail(unclosed_quote(node.offset));

    node.kind = node.plain ? kind_of_plain(value) : Node::Kind::text;
    if (start.tag) {
      node.kind = kind_of_tag(tag) == Node::Kind::text ? Node::Kind::text : kind_of_plain(value);
      if (kind_of_tag(tag) != node.kind) spoil(node, unknown_tag(*start.tag));
    }
    if (const auto pasted = node.plain ? find_pasted_mark(value, node.offset) : std::nullopt) {
      spoil(node, *pasted);
    }
    if (find_invalid_utf8(value)) {
      spoil(node, {node.offset, "an escape here gives no valid text", "write it as \\uXXXX"});
    }
    finish(std::move(node), anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::list, offset_of(mark), tag, anchor);
  }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::map, offset_of(mark), tag, anchor);
  }

  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Slot {
    std::size_t index = 0;
    bool merged = false;
  };

  struct Collection {
    Node node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    NodePtr key;  // Waiting for its value.
    std::map<std::string, Slot> slots;
  };

  void report(const SyntaxError& error) { mistakes_.add(error.offset, error.message, error.hint); }

  [[noreturn]] void fail(const SyntaxError& error) {
    report(error);
    mistakes_.raise();
  }

  void spoil(Node& node, const SyntaxError& error) {
    // What is inside a misread value would only be misread too.
    if (!inside_broken()) report(error);
    node.kind = Node::Kind::broken;
  }

  bool inside_broken() const { return !open_.empty() && open_.back().node.is_broken(); }

  void open(Node::Kind kind, std::size_t mark, const std::string& tag, YAML::anchor_t anchor) {
    if (open_.size() >= max_depth) fail(too_deep(mark, max_depth));
    const auto start = find_start(source_, mark);
    Node node{.kind = inside_broken() ? Node::Kind::broken : kind, .offset = start.content};
    if (source_.substr(node.offset).starts_with("{{")) {
      spoil(node, unquoted_template(node.offset));
    } else if (!tag.empty() && tag != "?" && kind_of_tag(tag) != kind) {
      spoil(node, unknown_tag(start.tag.value_or(mark)));
    }
    open_.push_back({.node = std::move(node), .anchor = anchor});
  }

  void close() {
    auto closed = std::move(open_.back());
    open_.pop_back();
    finish(std::move(closed.node), closed.anchor);
  }

  void finish(Node node, YAML::anchor_t anchor) {
    const auto finished = std::make_shared<const Node>(std::move(node));
    if (anchor != YAML::NullAnchor) anchors_[anchor] = finished;
    place(finished, finished->offset);
  }

  // A `---` line before or after the model makes an empty document, which does no harm.
  void place_root(const NodePtr& node) {
    if (!root_ || root_->is_null()) {
      root_ = node;
    } else if (!node->is_null()) {
      fail({document_start_, "a second YAML document starts here",
            "a model is one document; remove '---'"});
    }
  }

  void place(const NodePtr& node, std::size_t offset) {
    feed_.note_progress();
    if (open_.empty()) {
      place_root(node);
      return;
    }
    auto& parent = open_.back();
    charge(parent.node, *node, offset);
    if (parent.node.is_list()) {
      parent.node.items.push_back(node);
    } else if (parent.node.is_map() && !parent.key) {
      parent.key = node;
    } else if (parent.node.is_map()) {
      add_entry(parent, {std::exchange(parent.key, nullptr), node});
    }
  }

  void charge(Node& parent, const Node& child, std::size_t offset) {
    parent.size += child.size;
    parent.depth = std::max(parent.depth, child.depth + 1);
    if (parent.depth > max_depth) fail(too_deep(offset, max_depth));
    if (parent.size > max_size) fail(too_large(offset, max_size));
  }

  void add_entry(Collection& map, const Entry& entry) {
    const auto& key = *entry.key;
    if (key.is_broken()) return;
    if (key.is_list() || key.is_map() || (key.is_null() && key.text.empty())) {
      spoil(map.node, {key.offset, "a key must be text", "put it in quotes"});
    } else if (key.plain && key.text == "<<") {
      merge(map, *entry.value);
    } else if (const auto [slot, added] = claim(map, entry, false); !added && slot->merged) {
      map.node.entries[slot->index] = entry;
      slot->merged = false;
    } else if (!added) {
      const auto first = mistakes_.position_at(map.node.entries[slot->index].key->offset);
      report({key.offset, fmt::format("the key '{}' is given twice", key.text),
              fmt::format("it is also on line {}; rename or remove one", first.line)});
    }
  }

  // Adds the entry unless its key is taken.
  static std::pair<Slot*, bool> claim(Collection& map, const Entry& entry, bool merged) {
    const Slot slot{map.node.entries.size(), merged};
    const auto [found, added] = map.slots.try_emplace(entry.name(), slot);
    if (added) map.node.entries.push_back(entry);
    return {&found->second, added};
  }

  void merge(Collection& map, const Node& source) {
    if (!source.is_map() && !source.is_list() && !source.is_broken()) {
      spoil(map.node, {source.offset, "'<<' merges a map or a list of maps", "write '<<: *name'"});
    }
    for (const auto& item : source.items)
      merge(map, *item);
    for (const auto& entry : source.entries)
      claim(map, entry, true);
  }

  Mistakes& mistakes_;
  std::string_view source_;
  Feed feed_;
  std::size_t document_start_ = 0;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, NodePtr> anchors_;
  NodePtr root_;
};

}  // namespace

NodePtr parse(Mistakes& mistakes) {
  return TreeBuilder(mistakes).build();
}

}  // namespace rook::model::yaml
