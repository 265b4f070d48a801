#include <fmt/format.h>

#include "model_file.h"
#include "onboarding/descriptions.h"
#include "onboarding/starter.h"
#include "rook/pipeline/pipeline.h"
#include "rook/support/files.h"
#include "rook/support/paths.h"
#include "rook/survey/mechanic.h"

namespace rook::pipeline {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view starter_workflow =
#include "embedded/workflow.yml.inc"
    ;
constexpr std::string_view examples_in_comments =
#include "embedded/examples.yaml.inc"
    ;

model::DraftApp guess_or_explain(const survey::Survey& survey, const Listener& listener) {
  try {
    return survey::guess_app(survey);
  } catch (const Error& error) {
    listener(Notice{fmt::format("{}\n{}", error.what(), error.hint())});
    return {.comment =
                "Say how the app is started, or start it yourself and pass --base-url:\n"
                "app:\n  start: python3 app.py  # It listens on 127.0.0.1 at $PORT.\n"
                "  ready: /health"};
  }
}

// Its `source` is empty if it lies outside the repo, where a model can't point.
openapi::Description read_named(const fs::path& file, const fs::path& repo) {
  const fs::path whole = real_path(file);
  const fs::path relative = whole.lexically_relative(fs::canonical(repo));
  const bool is_inside = leads_into(file, repo);
  auto description = openapi::read_description(file, is_inside ? repo : whole.parent_path());
  description.source = is_inside ? relative.string() : "";
  return description;
}

std::string model_text(const InitOptions& options, const Listener& listener) {
  std::optional<openapi::Description> description;
  if (options.openapi) {
    description = read_named(*options.openapi, options.repo);
    tell_warnings(*description, listener);
  }
  const survey::Survey survey = survey::scout(options.repo, nullptr);
  if (!survey.language.empty()) listener(Scouted{survey});
  model::DraftApp app = guess_or_explain(survey, listener);
  if (!description) {
    description = find_description(survey.description_files, options.repo, nullptr, listener);
  }
  if (!description)
    return seal(model::write_model(bare_model(app)) + std::string(examples_in_comments));

  mapper::Mapping mapping = mapper::map_description(*description);
  listener(Mapped{mapping, options.openapi ? options.openapi->string() : description->source});
  app.openapi = description->source;
  set_app(mapping.draft, std::move(app));
  const std::string text = model::write_model(mapping.draft);
  // Without its description, a run could not make this model again.
  return description->source.empty() ? text : seal(text);
}

}  // namespace

std::vector<InitialFile> init(const InitOptions& options, const Listener& listener) {
  using State = InitialFile::State;
  check_repo(options.repo);
  const auto write = [&](const fs::path& file, const std::function<std::string()>& content) {
    InitialFile result{file.lexically_normal(), State::kept};
    std::error_code ignored;
    if (!fs::exists(fs::symlink_status(file, ignored))) {
      if (write_new_file(file, content())) result.state = State::created;
    } else if (options.force) {
      write_file(file, content());
      result.state = State::replaced;
    }
    return result;
  };
  std::vector<InitialFile> files{
      write(model_file({.repo = options.repo}), [&] { return model_text(options, listener); }),
      write(options.repo / "rook/.gitignore", [] { return "/reports/\n"; }),
  };
  const fs::path workflow = options.repo / ".github/workflows/rook.yml";
  if (leads_into(workflow.parent_path(), options.repo)) {
    files.push_back(write(workflow, [] { return std::string(starter_workflow); }));
  } else {
    listener(Notice{"no workflow is written, since .github/workflows leads out of the repo"});
  }
  return files;
}

}  // namespace rook::pipeline
