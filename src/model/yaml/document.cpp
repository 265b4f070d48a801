#include "rook/model/document.h"

#include <yaml-cpp/emitterstyle.h>
#include <yaml-cpp/eventhandler.h>

#include <algorithm>
#include <map>
#include <set>

#include "rook/support/text.h"
#include "rook/value/json.h"
#include "yaml/feed.h"
#include "yaml/locate.h"
#include "yaml/mark.h"
#include "yaml/scalar.h"
#include "yaml/surrogates.h"
#include "yaml/syntax_error.h"

namespace rook::model {
namespace {

// A few hundred bytes of aliases can stand for billions of values.
constexpr std::size_t max_values = 4'000'000;
constexpr std::size_t max_doubts = 10;
constexpr std::string_view plain_tag = "?";
constexpr std::string_view quoted_tag = "!";
constexpr std::string_view text_tag = "tag:yaml.org,2002:str";

[[noreturn]] void fail(const SourceFile& file, const yaml::SyntaxError& error) {
  throw SourceError(file, {{file.position_at(error.offset), error.message, error.hint}});
}

// Builds values straight from the parser's events: a description may be far larger than a model,
// and needs no positions once it is read.
class ValueBuilder : public YAML::EventHandler {
 public:
  explicit ValueBuilder(const SourceFile& file)
      : file_(file), feed_(yaml::join_surrogate_pairs(file.text)) {}

  Document build() {
    if (const auto error = feed_.parse(*this, yaml::Feed::Documents::first)) fail(file_, *error);
    return std::move(document_);
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    finish({.spelling = "null"}, anchor, yaml::offset_of(mark));
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // An alias inside its own anchor has no value yet, and is read as null.
    place(anchors_[anchor], yaml::offset_of(mark));
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    if (tag == plain_tag) {
      check_plain(text, yaml::offset_of(mark));
    } else {
      check_quotes(yaml::offset_of(mark));
    }
    yaml::Node node{.kind = yaml::Node::Kind::text, .text = to_valid_utf8(text)};
    if (tag != quoted_tag && tag != text_tag) node.kind = yaml::kind_of_plain(text);
    finish({.value = yaml::scalar_value(node).value_or(node.text),
            .spelling = node.text,
            .merges = tag == plain_tag && text == "<<",
            .size = 1 + text.size() / yaml::text_bytes_per_value},
           anchor, yaml::offset_of(mark));
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open({.anchor = anchor, .offset = yaml::offset_of(mark)});
  }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open({.is_map = true, .anchor = anchor, .offset = yaml::offset_of(mark)});
  }

  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Item {
    Value value;
    std::optional<std::string> spelling;  // Of a scalar, which can be a key.
    bool merges = false;
    // As if every alias were a copy.
    std::size_t size = 1;
    std::size_t depth = 1;
  };

  struct Collection {
    bool is_map = false;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::size_t offset = 0;
    Item whole;
    std::optional<Item> key;  // Waiting for its value.
    Value::List items;        // Of a map: the maps that it merges.
    Value::Map entries;
    std::map<std::string, std::size_t> key_offsets;
  };

  bool takes_doubts() const { return document_.doubts.size() < max_doubts; }

  void check_plain(const std::string& text, std::size_t mark) {
    if (const auto pasted = takes_doubts() ? yaml::find_pasted_mark(text, mark) : std::nullopt) {
      document_.doubts.push_back(
          {file_.position_at(pasted->offset), pasted->message, pasted->hint});
    }
  }

  void check_key(Collection& map, const Item& key, std::size_t offset) {
    if (!key.spelling || key.merges || !takes_doubts()) return;
    const auto [first, is_new] = map.key_offsets.try_emplace(*key.spelling, offset);
    if (!is_new)
      document_.doubts.push_back(repeated_key(file_, first->first, first->second, offset));
  }

  void check_quotes(std::size_t mark) const {
    const std::string_view source = file_.text;
    const auto start = yaml::find_start(source, mark).content;
    const bool quoted = start < source.size() && (source[start] == '"' || source[start] == '\'');
    if (quoted && !yaml::find_closing_quote(source, start)) {
      fail(file_, yaml::unclosed_quote(start));
    }
  }

  static Value::Map with_merged(Value::Map entries, const Value::List& sources) {
    if (sources.empty()) return entries;
    std::set<std::string> taken;
    for (const auto& [key, value] : entries)
      taken.insert(key);
    for (const auto& source : sources) {
      if (!source.is_map()) continue;
      for (const auto& entry : source.as_map()) {
        if (taken.insert(entry.first).second) entries.push_back(entry);
      }
    }
    return entries;
  }

  void open(Collection collection) {
    if (open_.size() == max_json_depth)
      fail(file_, yaml::too_deep(collection.offset, max_json_depth));
    open_.push_back(std::move(collection));
  }

  void close() {
    auto closed = std::move(open_.back());
    open_.pop_back();
    closed.whole.value = closed.is_map ? Value(with_merged(std::move(closed.entries), closed.items))
                                       : Value(std::move(closed.items));
    finish(closed.whole, closed.anchor, closed.offset);
  }

  void finish(const Item& item, YAML::anchor_t anchor, std::size_t offset) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = item;
    place(item, offset);
  }

  void place(const Item& item, std::size_t offset) {
    feed_.note_progress();
    if (open_.empty()) {
      document_.root = item.value;
      return;
    }
    auto& parent = open_.back();
    charge(parent.whole, item, offset);
    if (!parent.is_map) {
      parent.items.push_back(item.value);
    } else if (!parent.key) {
      check_key(parent, item, offset);
      parent.key = item;
    } else {
      add_entry(parent, *parent.key, item.value);
      parent.key.reset();
    }
  }

  // A key that is a list or a map, as an unquoted `{{ x }}` makes, has no name and is dropped.
  static void add_entry(Collection& map, const Item& key, const Value& value) {
    if (key.merges && value.is_list()) {
      map.items.insert(map.items.end(), value.as_list().begin(), value.as_list().end());
    } else if (key.merges) {
      map.items.push_back(value);
    } else if (key.spelling) {
      map.entries.emplace_back(*key.spelling, value);
    }
  }

  void charge(Item& parent, const Item& child, std::size_t offset) const {
    parent.size += child.size;
    parent.depth = std::max(parent.depth, child.depth + 1);
    if (parent.depth > max_json_depth) fail(file_, yaml::too_deep(offset, max_json_depth));
    if (parent.size > max_values) fail(file_, yaml::too_large(offset, max_values));
  }

  const SourceFile& file_;
  yaml::Feed feed_;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, Item> anchors_;
  Document document_;
};

// YAML's flow style also starts with a brace, but seldom goes on with a double quote.
bool is_meant_as_json(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const auto brace = text.find_first_not_of(blanks);
  if (brace == std::string_view::npos || text[brace] != '{') return false;
  const auto key = text.find_first_not_of(blanks, brace + 1);
  return key != std::string_view::npos && text[key] == '"';
}

}  // namespace

Document read_document(const SourceFile& file) {
  if (auto json = try_parse_json(file.text)) return {*json, find_repeated_keys(file)};
  const bool named_yaml = file.name.ends_with(".yaml") || file.name.ends_with(".yml");
  if (is_meant_as_json(file.text) && !named_yaml) return {parse_json(file), {}};
  return ValueBuilder(file).build();
}

}  // namespace rook::model
