#pragma once

#include <string>

#include "rook/http/cookie_jar.h"
#include "rook/http/message.h"
#include "rook/http/url.h"
#include "rook/model/request.h"

namespace rook::engine {

// Where a request goes, and what it carries besides what the model's request says.
struct Envelope {
  const http::Endpoint& endpoint;
  const std::string& base_path;
  const model::TemplateNamed<expr::Template>* actor_headers = nullptr;
  const http::CookieJar* jar = nullptr;
};

// Fills in the request's templates. Throws Error.
http::Request fill_in(const model::Request& request, const expr::Scope& scope,
                      const Envelope& envelope);

// Twelve lower-case letters and digits, a letter first.
std::string unique_token();

}  // namespace rook::engine
