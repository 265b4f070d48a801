#pragma once

#include <deque>
#include <set>
#include <unordered_map>

#include "documents.h"
#include "rook/openapi/description.h"

namespace rook::openapi {

// Makes one Schema for each schema in the documents, however often it is referred to.
class SchemaReader {
 public:
  SchemaReader(Documents& documents, std::deque<Schema>& schemas)
      : documents_(documents), schemas_(schemas) {}

  // Never null: a missing node gives a schema of unknown type.
  const Schema* read(const Node& node);
  // The shape of an example, for a body that has nothing better.
  const Schema* infer(const Value& example);
  const Schema* add(Schema schema) { return &schemas_.emplace_back(std::move(schema)); }

 private:
  // One schema while its `$ref` and `allOf` parts are laid over each other.
  struct Merge {
    Schema& schema;
    std::set<const Value::Map*> seen;
    std::set<std::string> required;
    std::unordered_map<std::string, std::size_t> places;  // Of its properties.
  };

  const Schema* reserve(Node node);
  void fill(Schema& schema, const Node& node);
  void apply(Merge& merge, const Node& node);
  void apply_alternatives(Merge& merge, const Node& node);
  void apply_properties(Merge& merge, const Node& node);
  void apply_discriminator(Schema& schema, const Node& node);

  Documents& documents_;
  std::deque<Schema>& schemas_;
  std::unordered_map<const Value::Map*, Schema*> known_;
  // With the example, whose address would otherwise be free for another.
  std::unordered_map<const Value::Map*, std::pair<Value, const Schema*>> inferred_;
  // Reserved, but not filled yet. Recursion would not survive a long chain of references.
  std::vector<std::pair<Schema*, Node>> waiting_;
};

}  // namespace rook::openapi
