#pragma once

#include "rook/model/model.h"
#include "rook/pipeline/events.h"
#include "rook/value/value.h"

// The pipeline's events as openapi.json describes them, less `id`, `at` and `narration`.
namespace rook::server {

Value::Map event_fields(const pipeline::Event& event);
Value::Map model_event_fields(const model::Model& model);

}  // namespace rook::server
