#pragma once

#include <vector>

#include "language.h"
#include "rook/model/model.h"

namespace rook::regression {

// The body of a function, and the names that it needs.
struct Formula {
  Names parameters;
  Code body;
};

Formula write_request(Language& language, const model::Request& request);
Formula write_request(Language& language, const model::SetupRequest& setup);
Formula write_request(Language& language, const model::Action& action);
Formula write_request(Language& language, const model::ReaderRequest& reader);
Formula write_headers(Language& language, const model::TemplateNamed<expr::Template>& headers);

}  // namespace rook::regression
