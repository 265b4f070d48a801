#pragma once

#include <optional>

#include "rook/mapper/mapping.h"
#include "site.h"

namespace rook::pipeline {

// What the Understand and Rules steps work with.
struct Study {
  Site& site;
  const Face& face;
  Secrets& secrets;
  agent::Agent* agent = nullptr;
  // The user's model, which is only ever added to.
  const model::Model* existing = nullptr;
  // Of the model's file, even one that is rook's to replace.
  std::optional<std::string> text_on_disk;
  std::string named_description;

  void notice(const std::string& text) const { face.listener(Notice{secrets.redact(text)}); }
  // The model's text with these parts: all of it, unless it is the user's.
  SourceFile compose(const model::Draft& draft) const;
};

struct Understanding {
  survey::Survey survey;
  std::optional<openapi::Description> description;
  model::Draft draft;  // What the model lacks, short of rules.
  RunningApp app;
};

// Starts the app and maps its API, as far as the user's model does not say how.
Understanding understand(survey::Survey survey, const Study& study);

}  // namespace rook::pipeline
