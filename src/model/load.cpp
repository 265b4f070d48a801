#include "rook/model/load.h"

#include <fmt/format.h>

#include <algorithm>

#include "rook/support/files.h"
#include "rook/support/hash.h"
#include "rook/value/json.h"
#include "sections/collections.h"
#include "sections/sections.h"
#include "yaml/parse.h"
#include "yaml/scalar.h"

namespace rook::model {
namespace {

constexpr std::size_t max_file_bytes = 4 << 20;
constexpr int current_version = 1;

// The same for all spellings of a value: in any order of keys, style of quotes or use of anchors.
Value canonical(const Node& node, bool is_root) {
  if (node.is_list()) {
    Value::List list;
    for (const auto& item : node.items)
      list.push_back(canonical(*item, false));
    return list;
  }
  if (!node.is_map()) return yaml::scalar_value(node).value_or(node.text);

  auto entries = node.entries;
  if (is_root) std::erase_if(entries, is_extension);
  std::ranges::sort(entries, {}, &Entry::name);
  Value::Map map;
  for (const auto& entry : entries)
    map.emplace_back(entry.name(), canonical(*entry.value, false));
  return map;
}

void check_version(Context& context, const Node* node) {
  if (node == nullptr || node->is_null()) return;
  const auto version = yaml::scalar_value(*node).value_or(Value());
  if (version == Value(current_version)) return;
  if (!version.is_number() || version.as_number() < current_version) {
    context.report_kind(*node, fmt::format("the version {}", current_version),
                        fmt::format("write 'version: {}'", current_version));
    return;
  }
  context.report(*node, fmt::format("this model is version {}, which is too new", node->text),
                 fmt::format("this rook reads version {}; upgrade it", current_version));
  // Its other keys may be fine for the rook that it was written for.
  context.finish();
}

bool is_missing_or_empty(const Node* node) {
  return node == nullptr || node->is_null() || (node->is_map() && node->entries.empty());
}

void read_sections(Context& context, const Node& root, Actions actions) {
  check_version(context, root.find("version"));
  const Fields fields(
      context, root, root,
      {"version", "app", "actors", "actions", "state", "rules", "scenarios", "search"});
  read_app(context, fields.find("app"));
  read_actors(context, fields.find("actors"));
  if (actions == Actions::required || !is_missing_or_empty(fields.find("actions"))) {
    read_actions(context, fields.require("actions", "{list_products: {request: GET /products}}"));
  }
  read_state(context, fields.find("state"));
  read_rules(context, fields.find("rules"));
  read_scenarios(context, fields.find("scenarios"));
  read_search(context, fields.find("search"));
}

}  // namespace

std::optional<std::filesystem::path> find_model_in(const std::filesystem::path& project) {
  for (const char* name : {"rook/rook.yaml", "rook/rook.yml"}) {
    const auto file = (project / name).lexically_normal();
    std::error_code ignored;
    if (exists(symlink_status(file, ignored))) return file;
  }
  return std::nullopt;
}

Model load_model(const std::filesystem::path& file, Actions actions) {
  return parse_model(read_source(file, max_file_bytes), actions);
}

Model parse_model(SourceFile source, Actions actions) {
  Mistakes mistakes(source);
  const auto root = yaml::parse(mistakes);
  if (root->is_null()) {
    throw SourceError(source,
                      {{{1, 1}, "the model is empty", "start with 'version: 1' and 'actions:'"}});
  }
  Context context(mistakes);
  read_sections(context, *root, actions);
  check_uses(context);
  context.finish();

  Model model = std::move(context.model);
  model.hash = sha256(to_json(canonical(*root, true)));
  model.source = std::move(source);
  return model;
}

}  // namespace rook::model
