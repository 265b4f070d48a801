#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apps/apps.h"
#include "reading/code.h"

namespace rook::survey {

// An environment variable that the app reads, or that an example file names.
struct Setting {
  std::string name;
  bool is_read = false;
  std::optional<std::string> fallback;  // The source text of its default.
  std::string example;
};

// The part of a survey that belongs to one app. Names are relative to the app's folder.
class Project {
 public:
  Project(const Survey& survey, App app);

  const Survey& survey() const { return survey_; }
  const App& app() const { return app_; }
  // Its sources, without comments; the entry point first.
  const std::vector<Code>& code() const { return code_; }
  // Its sources, and the files that configure it when it runs.
  const std::vector<SourceFile>& texts() const { return texts_; }
  const std::vector<Setting>& settings() const { return settings_; }

  bool has(const std::string& name) const;
  const std::string& text(const std::string& name) const;
  bool mentions(const Pattern& pattern) const;
  std::vector<const SourceFile*> tests() const;
  const Setting* find_setting(const std::string& name) const;

 private:
  const Survey& survey_;
  App app_;
  std::vector<Code> code_;
  std::vector<SourceFile> texts_;
  std::vector<Setting> settings_;
};

std::vector<Setting> find_settings(const Project& project);

}  // namespace rook::survey
