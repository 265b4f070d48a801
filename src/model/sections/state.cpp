#include <fmt/format.h>

#include "names/catalog.h"
#include "sections/code.h"
#include "sections/naming.h"
#include "sections/request.h"
#include "sections/sections.h"
#include "sections/values.h"

namespace rook::model {
namespace {

void add_request(Context& context, const Node& node, const Node& owner, Reader& reader) {
  const Place place{Place::Kind::reader, context.model.readers.size(), reader.requests.size()};
  const Fields fields(context, node, owner, request_keys({"actor", "select", "fields", "ignore"}));
  ReaderRequest request{.request = read_request(context, fields, place),
                        .role = read_role_name(context, fields.find("actor"))};
  const auto reading = fields.at_most_one({"select", "fields"});
  if (reading == "select") {
    request.select = read_expression(context, fields.find("select"), place.after_response());
  } else if (reading == "fields") {
    request.fields = read_field_expressions(context, fields.find("fields"), place);
  }
  for (const auto* item : items_of(context, fields.find("ignore"))) {
    if (auto field = read_text(context, item)) reader.ignore.push_back(std::move(*field));
  }
  reader.requests.push_back(std::move(request));
}

Reader read_reader(Context& context, const Entry& entry, const Catalog& catalog) {
  check_label(context, *entry.key, "name of a reader");
  Reader reader{.name = entry.name(), .reads_entity = catalog.has_type(entry.name())};
  const auto& node = *entry.value;
  context.check_count(&node, max_of_a_few, "requests in this reader");
  if (!node.is_list()) add_request(context, node, *entry.key, reader);
  for (const auto& item : node.items)
    add_request(context, *item, *item, reader);
  if (reader.requests.empty()) {
    context.report(node, fmt::format("the reader '{}' has no requests", reader.name),
                   "for example: 'request: GET /path'");
    context.lose_declarations();
  }
  return reader;
}

}  // namespace

void read_state(Context& context, const Node* node) {
  const Catalog catalog(context.model);
  for (const auto& entry : declarations_in(context, node, "{stock: {request: GET /stock}}")) {
    context.model.readers.push_back(read_reader(context, entry, catalog));
    context.reader_names.push_back(entry.key.get());
  }
}

}  // namespace rook::model
