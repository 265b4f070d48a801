#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mistakes.h"
#include "names/visible.h"
#include "rook/model/fit.h"
#include "yaml/locate.h"
#include "yaml/node.h"

namespace rook::model {

using yaml::Entry;
using yaml::Node;

// An expression or template, kept until the whole model is known and its names can be checked.
struct Mention {
  Place place;
  const Node* node = nullptr;
  std::vector<expr::Reference> references;  // With offsets into the node's text.
};

// Of roles, of a role's or a reader's requests, and of an action's requirements. Each is checked
// against those before it.
inline constexpr std::size_t max_of_a_few = 100;

// What the readers of a model's sections share. They go on after a mistake, leaving a default in
// place of what they could not read.
class Context {
 public:
  explicit Context(Mistakes& mistakes) : mistakes_(mistakes) {}

  Model model;
  std::vector<Mention> mentions;
  std::vector<const Node*> required_types;
  std::vector<const Node*> reader_names;  // One for each of model.readers.
  // A rule could not be read, so a reader that seems unused may not be.
  bool rules_incomplete = false;

  // Does nothing for a node that has been reported as broken.
  void report(const Node& node, std::string message, std::string hint);
  // At byte `index` of a scalar's text.
  void report_within(const Node& scalar, std::size_t index, std::string message, std::string hint);
  // "expected a list, but found text".
  void report_kind(const Node& node, std::string_view expected, std::string hint);

  // For a use of something that the model does not declare. These are held back until finish().
  void report_undeclared(const Node& node, std::string message, std::string hint);
  void report_undeclared(const Node& scalar, const UnknownName& unknown);
  // `node` is the step or rule that does not fit.
  void report_undeclared(const Node& node, const Misfit& misfit);
  // A role, action, type, param or field could not be read. Every use of it would look like a
  // mistake, so none that are held back are reported.
  void lose_declarations() { declarations_lost_ = true; }

  Position position_of(const Node& node) const { return mistakes_.position_at(node.offset); }
  Position position_at(std::size_t offset) const { return mistakes_.position_at(offset); }
  yaml::Locator locator_for(const Node& scalar) const { return {mistakes_.file().text, scalar}; }

  // Throws SourceError if the list or map has more members.
  void check_count(const Node* collection, std::size_t most, std::string_view what);
  // Throws SourceError if there was any mistake.
  void finish();

 private:
  void hold_back(UnknownName mistake);
  void release_undeclared();
  std::size_t offset_within(const Node& scalar, std::size_t index) const;

  Mistakes& mistakes_;
  std::vector<UnknownName> undeclared_;  // With offsets into the file.
  bool declarations_lost_ = false;
};

}  // namespace rook::model
