#pragma once

#include <optional>

#include "rook/model/draft.h"
#include "rook/openapi/description.h"

// The model that `rook init` writes.
namespace rook::pipeline {

// With one action that only asks whether the app is up, since a model needs one.
model::Draft bare_model(const model::DraftApp& app);

// Gives a mapping's draft this app. The mapping's base path is kept, and `ready` made to suit it.
void set_app(model::Draft& draft, model::DraftApp app);

// Marks a model's text as untried and unedited, and so as rook's to replace.
std::string seal(const std::string& text);
bool is_sealed(const std::string& text);

}  // namespace rook::pipeline
