#pragma once

#include "documents.h"
#include "rook/openapi/description.h"
#include "schemas.h"

namespace rook::openapi {

// Reads operations, in the words of Swagger 2.0 or of OpenAPI 3.
class OperationReader {
 public:
  OperationReader(Documents& documents, SchemaReader& schemas)
      : documents_(documents), schemas_(schemas) {}

  Operation read(std::string method, std::string path, const Node& path_item, const Node& node);

 private:
  std::vector<Node> parameter_nodes(const Node& path_item, const Node& node);
  void read_parameters(Operation& operation, const Node& path_item, const Node& node);
  const Schema* parameter_schema(const Node& parameter);
  const Schema* content_schema(const Node& content);
  Node example_in(const Node& holder);
  std::optional<Body> read_body(const Node& node);
  Response read_response(const std::string& status, const Node& operation, const Node& node);
  Link read_link(const Node& node);
  // The operation's own, or else the description's.
  Node inherited(const Node& operation, std::string_view key) const;

  Documents& documents_;
  SchemaReader& schemas_;
};

}  // namespace rook::openapi
