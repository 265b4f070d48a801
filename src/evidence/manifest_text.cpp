#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "rook/evidence/json_cursor.h"
#include "rook/evidence/manifest.h"
#include "rook/value/json.h"

namespace rook::evidence {
namespace {

Value file_value(const std::optional<BoundFile>& file) {
  if (!file) return {};
  return Value::Map{{"file", file->name}, {"hash", file->hash}};
}

Value binding_value(const Binding& binding) {
  Value::Map fields{{"cx_id", binding.cx_id},
                    {"rule_id", binding.rule_id},
                    {"rule_hash", binding.rule_hash},
                    {"witness_hash", binding.witness_hash},
                    {"record_hash", binding.record_hash},
                    {"test", file_value(binding.test)},
                    {"helper", file_value(binding.helper)}};
  if (binding.expected_because) fields.emplace_back("expected_because", *binding.expected_because);
  return fields;
}

// It becomes part of a path, and of the command that runs a test.
std::string parse_name(const JsonCursor& json) {
  const std::string& name = json.text();
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter == '.';
  };
  if (name.empty() || name.starts_with('.') || !std::ranges::all_of(name, is_plain)) {
    json.fail("this must be a plain name, with no folder",
              "use only letters, digits, '_', '-' and '.'");
  }
  return name;
}

std::optional<BoundFile> parse_file(const std::optional<JsonCursor>& json) {
  if (!json) return std::nullopt;
  return BoundFile{parse_name(json->get("file")), json->get("hash").text()};
}

Binding parse_binding(const JsonCursor& json) {
  Binding binding{.cx_id = parse_name(json.get("cx_id"))};
  binding.rule_id = json.get("rule_id").text();
  binding.rule_hash = json.get("rule_hash").text();
  binding.witness_hash = json.get("witness_hash").text();
  binding.record_hash = json.get("record_hash").text();
  binding.test = parse_file(json.find("test"));
  binding.helper = parse_file(json.find("helper"));
  if (const auto reason = json.find("expected_because")) binding.expected_because = reason->text();
  return binding;
}

std::optional<std::size_t> find_conflict(const std::string& text) {
  if (text.starts_with("<<<<<<<")) return 0;
  const auto mark = text.find("\n<<<<<<<");
  return mark == std::string::npos ? std::nullopt : std::optional(mark + 1);
}

enum class Part : std::uint8_t { common, ours, base, theirs };

// The lines of the other parts are left empty, so that an error names the right line.
SourceFile side_of(const SourceFile& file, Part side) {
  SourceFile kept{.name = file.name};
  Part part = Part::common;
  std::istringstream lines(file.text);
  for (std::string line; std::getline(lines, line); kept.text += '\n') {
    if (line.starts_with("<<<<<<<")) {
      part = Part::ours;
    } else if (line.starts_with("|||||||")) {
      part = Part::base;
    } else if (line.starts_with("=======")) {
      part = Part::theirs;
    } else if (line.starts_with(">>>>>>>")) {
      part = Part::common;
    } else if (part == Part::common || part == side) {
      kept.text += line;
    }
  }
  return kept;
}

}  // namespace

std::string serialise(const Manifest& manifest) {
  Value::List findings;
  std::ranges::transform(manifest.bindings(), std::back_inserter(findings), binding_value);
  return to_pretty_json(Value::Map{{"version", manifest_version}, {"findings", findings}}) + "\n";
}

Manifest parse_manifest(const SourceFile& file) {
  if (const auto mark = find_conflict(file.text)) {
    throw SourceError(file, {{file.position_at(*mark), "a merge left a conflict in the manifest",
                              "`rook accept` keeps the findings of both sides"}});
  }
  const JsonCursor root(file, parse_json(file));
  root.check_version("manifest", manifest_version);
  Manifest manifest;
  for (const JsonCursor& entry : root.get("findings").items()) {
    Binding binding = parse_binding(entry);
    if (const Binding* twin = manifest.find(binding.cx_id); twin != nullptr && *twin != binding) {
      entry.fail(fmt::format("{} is bound twice", binding.cx_id), "delete one of the two entries");
    }
    manifest.put(std::move(binding));
  }
  return manifest;
}

std::vector<Manifest> parse_conflict(const SourceFile& file) {
  if (!find_conflict(file.text)) return {};
  return {parse_manifest(side_of(file, Part::ours)), parse_manifest(side_of(file, Part::theirs))};
}

}  // namespace rook::evidence
