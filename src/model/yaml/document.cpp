#include "rook/model/document.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "rook/support/text.h"
#include "rook/value/json.h"
#include "yaml/locate.h"
#include "yaml/mark.h"
#include "yaml/scalar.h"
#include "yaml/syntax_error.h"

namespace rook::model {
namespace {

// A few hundred bytes of aliases can stand for billions of values.
constexpr std::size_t max_values = 20'000'000;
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
  explicit ValueBuilder(const SourceFile& file) : file_(file) {}

  const Value& root() const { return root_; }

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
    if (tag != plain_tag) check_quotes(yaml::offset_of(mark));
    yaml::Node node{.kind = yaml::Node::Kind::text, .text = to_valid_utf8(text)};
    if (tag != quoted_tag && tag != text_tag) node.kind = yaml::kind_of_plain(text);
    finish({.value = yaml::scalar_value(node).value_or(node.text),
            .spelling = node.text,
            .merges = tag == plain_tag && text == "<<"},
           anchor, yaml::offset_of(mark));
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({.anchor = anchor, .offset = yaml::offset_of(mark)});
  }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({.is_map = true, .anchor = anchor, .offset = yaml::offset_of(mark)});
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
  };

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
    if (open_.empty()) {
      root_ = item.value;
      return;
    }
    auto& parent = open_.back();
    charge(parent.whole, item, offset);
    if (!parent.is_map) {
      parent.items.push_back(item.value);
    } else if (!parent.key) {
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
    if (parent.depth > max_json_depth) {
      fail(file_, {offset, "this is nested too deeply",
                   fmt::format("the limit is {} levels", max_json_depth)});
    }
    if (parent.size > max_values) {
      fail(file_, {offset, "the document is too large once its aliases are expanded",
                   fmt::format("it may hold {} values", with_thousands(max_values))});
    }
  }

  const SourceFile& file_;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, Item> anchors_;
  Value root_;
};

Value read_yaml(const SourceFile& file) {
  ValueBuilder builder(file);
  try {
    std::istringstream stream(file.text);
    YAML::Parser(stream).HandleNextDocument(builder);
  } catch (const YAML::Exception& error) {
    fail(file, yaml::explain_syntax_error(file.text, yaml::offset_of(error.mark), error.msg));
  }
  return builder.root();
}

// YAML's flow style also starts with a brace, but seldom goes on with a double quote.
bool is_meant_as_json(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const auto brace = text.find_first_not_of(blanks);
  if (brace == std::string_view::npos || text[brace] != '{') return false;
  const auto key = text.find_first_not_of(blanks, brace + 1);
  return key != std::string_view::npos && text[key] == '"';
}

}  // namespace

Value read_document(const SourceFile& file) {
  if (auto json = try_parse_json(file.text)) return *json;
  const bool named_yaml = file.name.ends_with(".yaml") || file.name.ends_with(".yml");
  return is_meant_as_json(file.text) && !named_yaml ? parse_json(file) : read_yaml(file);
}

}  // namespace rook::model
