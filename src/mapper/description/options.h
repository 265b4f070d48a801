#pragma once

#include <string>
#include <vector>

#include "description/references.h"

namespace rook::mapper {

// One way to fill in a request that can be filled in in several.
struct Variant {
  std::string reference;  // The optional input that names an entity, and is sent this time.
  bool is_minimal = false;
  int items = 1;
  bool names_a_new_one = false;  // For a PUT that makes or replaces.
};

// Decides which optional inputs of one request are sent.
class Options {
 public:
  Options(const Route& route, const Variant& variant, Resource* subject, const Catalog& catalog)
      : route_(route), variant_(variant), subject_(subject), catalog_(catalog) {}

  bool wants(const Field& field);
  // Whether changing it would lose the way to the subject, or the subject's way to log in.
  bool identifies_the_subject(const Field& field) const;
  bool holds_reference(const Field& field) const { return referred_to_by(field, 0) != nullptr; }

  // Whether a minimal variant would differ.
  bool has_extras() const { return has_extras_; }
  // Optional inputs that name an entity, and were left out.
  const std::vector<std::string>& unsent_references() const { return unsent_references_; }

 private:
  Resource* referred_to_by(const Field& field, int depth) const;
  bool wants_reference(const Field& field, const Resource& resource);
  bool matters(const Field& field);

  const Route& route_;
  const Variant& variant_;
  Resource* subject_;
  const Catalog& catalog_;
  int sent_ = 0;
  int texts_ = 0;
  bool has_extras_ = false;
  std::vector<std::string> unsent_references_;
};

}  // namespace rook::mapper
