#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "description/replies.h"
#include "description/role.h"

namespace rook::mapper {

// A request that gives the model an entity.
struct Source {
  enum class Kind : std::uint8_t {
    creation,
    naming,   // The client names it, in the path's last slot.
    listing,  // It exists already, and is picked from a list.
  };

  Kind kind = Kind::creation;
  const Route* route = nullptr;
  Record record;              // Of a listing: the list, with the schema of its items.
  std::optional<Record> key;  // Where the key is, if not in `record` under its own name.
};

// A slot in the path at which an entity was made: it is needed again to find the entity.
struct Scope {
  std::string collection;
  std::string field;
};

// An entity type, or a role whose actors are named in requests.
struct Resource {
  std::string type;
  std::string noun;
  std::string collection;       // The shape of the path whose slot takes its key; may be unknown.
  std::string key;              // The field that tells one from another.
  std::vector<Source> sources;  // The first has every field that the model may use.
  std::vector<Scope> scopes;
  Role* role = nullptr;
  const Route* page = nullptr;  // The GET of one.

  std::set<std::string> used_fields;
  bool is_required = false;

  bool has_field(const std::string& field) const;
  const openapi::Schema* schema_of(const std::string& field) const;
  // The field that a slot or an input of this name most likely takes.
  std::optional<std::string> field_named(const std::string& name) const;
  const Scope* scope_at(const Slot& slot) const;
  // The expression for a field of the entity that is bound to `name`, which is then captured.
  std::string use(const std::string& name, const std::string& field);
};

inline constexpr Vocabulary key_words = "id uuid uid pk slug key code name sku number ref";

// The fields that a slot or an input of this name may mean, the likeliest first.
Words key_candidates(const std::string& name, const std::string& noun);
// "order" for "order_id" and "orderSlug"; empty for "id".
std::string noun_in(const std::string& name);
// The input of this name in snake case.
std::optional<openapi::Property> input_named(const Route& route, const std::string& name);

}  // namespace rook::mapper
