#pragma once

#include <string>
#include <vector>

#include "sections/collections.h"

namespace rook::model {

// The keys of every request, followed by `more`.
std::vector<std::string> request_keys(const std::vector<std::string>& more);

Request read_request(Context& context, const Fields& fields, const Place& place);
// A request with only the "METHOD /path" that is the entry's value.
Request read_request_line(Context& context, const Entry& entry, const Place& place);
TemplateNamed<expr::Template> read_headers(Context& context, const Node* node, const Place& place);

}  // namespace rook::model
