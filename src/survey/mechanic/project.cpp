#include "mechanic/project.h"

#include <algorithm>

#include "reading/words.h"

namespace rook::survey {

Project::Project(const Survey& survey, App app) : survey_(survey), app_(std::move(app)) {
  static const Pattern configuration(R"((^|/)(application\.\w+|schema\.prisma|alembic\.ini)$)");
  static const Pattern comment(R"((?m)^[ \t]*(#|//).*)");
  for (const auto& file : survey.sources) {
    if (!is_within(file.name, app_.folder)) continue;
    if (app_.language != Language::other && language_of(file.name) != app_.language) continue;
    if (is_peripheral(file.name) && !is_peripheral(app_.entry_point)) continue;
    code_.emplace_back(file);
  }
  std::ranges::stable_partition(code_,
                                [&](const Code& code) { return code.name() == app_.entry_point; });
  for (const auto& code : code_) {
    texts_.push_back({code.name(), code.text()});
  }
  for (const auto& [name, text] : survey.manifests) {
    if (!is_within(name, app_.folder) || !configuration.occurs_in(name)) continue;
    texts_.push_back({name, comment.replace_all(text, "")});
  }
  settings_ = find_settings(*this);
}

bool Project::has(const std::string& name) const {
  return survey_.has_file(in_folder(app_.folder, name));
}

const std::string& Project::text(const std::string& name) const {
  return text_of(survey_, in_folder(app_.folder, name));
}

bool Project::mentions(const Pattern& pattern) const {
  return std::ranges::any_of(texts_,
                             [&](const SourceFile& file) { return pattern.occurs_in(file.text); });
}

std::vector<const SourceFile*> Project::tests() const {
  std::vector<const SourceFile*> own;
  for (const auto& file : survey_.tests) {
    if (is_within(file.name, app_.folder) && language_of(file.name) == app_.language) {
      own.push_back(&file);
    }
  }
  return own;
}

const Setting* Project::find_setting(const std::string& name) const {
  const auto found = std::ranges::find(settings_, name, &Setting::name);
  return found == settings_.end() ? nullptr : &*found;
}

}  // namespace rook::survey
