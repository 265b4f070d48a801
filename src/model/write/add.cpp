#include <fmt/format.h>

#include <algorithm>

#include "rook/model/draft.h"
#include "write/outline.h"
#include "write/yaml_text.h"
#include "yaml/parse.h"

// Adding to a model by inserting text, since loading and writing it would lose its comments.
namespace rook::model {
namespace {

using write::Part;
using write::Section;
using yaml::Entry;
using yaml::Node;

constexpr auto npos = std::string::npos;

struct Edit {
  std::size_t offset = 0;
  std::size_t removed = 0;
  std::string inserted;
};

const Entry* find_entry(const Node& map, const std::string& key) {
  const auto found = std::ranges::find(map.entries, key, &Entry::name);
  return found == map.entries.end() ? nullptr : &*found;
}

bool has_part(const Node& node, const Section& section, const Part& part) {
  if (section.shape != Section::Shape::listed) return node.find(part.name) != nullptr;
  return std::ranges::any_of(node.items, [&](const yaml::NodePtr& item) {
    const Node* name = item->find(section.name_key);
    return name != nullptr && name->text == part.name;
  });
}

std::size_t count_parts(const Node& root, const std::string& key) {
  const Node* section = root.find(key);
  return section == nullptr ? 0 : section->entries.size() + section->items.size();
}

// Null if the file is not YAML.
yaml::NodePtr try_parse(const SourceFile& file) {
  Mistakes mistakes(file);
  try {
    return yaml::parse(mistakes);
  } catch (const SourceError&) {
    return nullptr;
  }
}

class Editor {
 public:
  explicit Editor(const SourceFile& file) : name_(file.name), text_(file.text) {
    if (!text_.ends_with('\n')) text_ += '\n';
    Mistakes mistakes(file);
    root_ = yaml::parse(mistakes);
    if (root_->entries.empty() || column_of(root_->entries.front().key->offset) != 0) {
      throw no_place("anything");
    }
  }

  void add(Section section, const std::vector<std::string>& later_keys) {
    const Entry* existing = find_entry(*root_, section.key);
    if (existing != nullptr) {
      if (section.key == "actions") switch_off(*existing->value, section.parts);
      std::erase_if(section.parts,
                    [&](const Part& part) { return has_part(*existing->value, section, part); });
    }
    if (section.parts.empty()) return;
    grown_keys_.push_back(section.key);
    if (existing != nullptr) {
      add_parts(*existing, section);
    } else {
      edits_.push_back({place_for_section(later_keys), 0, "\n" + write::lines_of(section)});
    }
  }

  std::string finish() {
    std::ranges::stable_sort(edits_, {}, &Edit::offset);
    std::string result;
    std::size_t copied = 0;
    for (const Edit& edit : edits_) {
      result += text_.substr(copied, edit.offset - copied) + edit.inserted;
      copied = edit.offset + edit.removed;
    }
    result += text_.substr(copied);
    check_growth(result);
    return result;
  }

 private:
  // Where a block ends is judged by indentation, which the lines of a bracket or quote may ignore.
  void check_growth(const std::string& result) const {
    const yaml::NodePtr after = try_parse({name_, result});
    for (const std::string& key : grown_keys_) {
      if (!after || count_parts(*after, key) <= count_parts(*root_, key)) {
        throw no_place(fmt::format("to `{}`", key));
      }
    }
  }

  Error no_place(const std::string& what) const {
    return Error(
        fmt::format("rook cannot add {} to {} as it is laid out", what, name_),
        "Write each top-level key at the start of a line, with its value indented under it.");
  }

  std::size_t column_of(std::size_t offset) const {
    return offset == 0 ? 0 : offset - (text_.rfind('\n', offset - 1) + 1);
  }

  std::size_t next_line(std::size_t offset) const { return text_.find('\n', offset) + 1; }

  // The lines that belong to a key: where they end, and how far the first is indented.
  struct Block {
    std::size_t end = 0;
    std::optional<std::size_t> indent;
  };

  Block block_of(const Entry& entry) const {
    const std::size_t column = column_of(entry.key->offset);
    Block block{.end = next_line(entry.key->offset)};
    for (std::size_t line = block.end; line < text_.size(); line = next_line(line)) {
      const std::size_t first = text_.find_first_not_of(" \t", line);
      const std::size_t indent = first - line;
      if (text_[first] == '\n' || (text_[first] == '#' && indent <= column)) continue;
      const bool is_item =
          text_.compare(first, 2, "- ") == 0 || text_.compare(first, 2, "-\n") == 0;
      if (indent < column || (indent == column && !is_item)) break;
      block.end = next_line(line);
      if (!block.indent && text_[first] != '#') block.indent = indent;
    }
    return block;
  }

  // After whatever precedes the first of the sections that usually follow it.
  std::size_t place_for_section(const std::vector<std::string>& later_keys) const {
    std::size_t place = 0;
    for (const Entry& entry : root_->entries) {
      if (place > 0 && std::ranges::count(later_keys, entry.name()) > 0) break;
      place = std::max(place, block_of(entry).end);
    }
    return place;
  }

  void add_parts(const Entry& entry, const Section& section) {
    const Node& node = *entry.value;
    const bool is_alias = node.offset < entry.key->offset;
    if (is_alias) throw no_place(fmt::format("to `{}`", entry.name()));
    const bool is_flow = text_[node.offset] == '[' || text_[node.offset] == '{';
    const std::size_t closing = text_.find_first_not_of(' ', node.offset + 1);
    const bool is_bare_pair = is_flow && (text_[closing] == ']' || text_[closing] == '}');
    if (is_flow && !is_bare_pair) {
      add_in_brackets(node, section);
      return;
    }
    Block block = block_of(entry);
    if (is_bare_pair || !node.text.empty()) {
      const std::size_t end = is_bare_pair ? closing + 1 : node.offset + node.text.size();
      const std::size_t begin = text_.find_last_not_of(' ', node.offset - 1) + 1;
      edits_.push_back({begin, end - begin, ""});
      block.indent.reset();
    }
    const std::size_t indent = block.indent.value_or(column_of(entry.key->offset) + 2);
    for (const Part& part : section.parts) {
      edits_.push_back({block.end, 0, write::lines_of(part, section.shape, indent)});
    }
  }

  // At the front: only the opening bracket's place is known.
  void add_in_brackets(const Node& node, const Section& section) {
    for (const Part& part : section.parts) {
      const std::string key = node.is_map() ? write::flow(part.name) + ": " : "";
      edits_.push_back({node.offset + 1, 0, key + write::flow(part.value) + ", "});
    }
  }

  void switch_off(const Node& actions, const std::vector<Part>& parts) {
    for (const Part& part : parts) {
      const Entry* action = find_entry(actions, part.name);
      const Value* weight = part.value.find("weight");
      if (action == nullptr || weight == nullptr || *weight != Value(0)) continue;
      if (action->value->find("weight") != nullptr) continue;
      add_parts(*action,
                {.shape = Section::Shape::settings, .parts = {{"weight", 0, part.comment}}});
    }
  }

  std::string name_;
  std::string text_;
  yaml::NodePtr root_;
  std::vector<Edit> edits_;
  std::vector<std::string> grown_keys_;
};

}  // namespace

std::string add_to_model(const SourceFile& existing, const Draft& additions) {
  Editor editor(existing);
  const std::vector<Section> sections = write::outline(additions);
  std::vector<std::string> later_keys;
  std::ranges::transform(sections, std::back_inserter(later_keys), &Section::key);
  for (const Section& section : sections) {
    later_keys.erase(later_keys.begin());
    editor.add(section, later_keys);
  }
  return editor.finish();
}

}  // namespace rook::model
