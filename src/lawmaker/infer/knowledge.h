#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "infer/code/excess.h"
#include "infer/traffic/shape.h"
#include "infer/traffic/traffic.h"
#include "rook/lawmaker/proposal.h"

namespace rook::lawmaker::infer {

// An entity that a step rule can name.
struct Subject {
  std::string name;  // As it is required or captured, or "actor".
  const Shape* shape = nullptr;
  const model::Requirement* requirement = nullptr;
  bool is_new = false;

  std::string before() const { return "before." + name; }
  // Expressions that it is there before the step, and after it; empty if it always is.
  std::string was_there() const;
  std::string is_there() const;
};

// What an action's accepted steps did to a field, of whichever entity.
struct Movement {
  bool rises = false;
  bool falls = false;
  bool by_ones = true;
};

// An action adds an amount to a field, or takes it away, in most of its steps.
struct Effect {
  Subject subject;
  const Field* field = nullptr;
  int sign = 1;
  std::string param;  // Empty if the amount is always 1.
};

// What the description and the source say of one request.
struct Endpoint {
  const openapi::Operation* operation = nullptr;
  std::string place;  // "POST /orders/{id}/refunds".
  Handler handler;
  Sentences sentences;

  bool documents(std::string_view status) const;
};

// All that is known of one action.
struct Behaviour : Endpoint {
  const model::Action* action = nullptr;
  Phrase words;  // Of its name.
  std::vector<Subject> subjects;
  std::vector<Attempt> attempts;
  std::vector<Attempt> accepted;
  std::map<const Field*, Movement> movements;
  std::vector<Effect> effects;
  std::vector<std::pair<const Guard*, Excess>> excesses;  // Of the guards with no proviso.

  const std::string& name() const { return action->name; }
  bool only_reads() const;
  bool changes(const Field* field) const { return movements.contains(field); }
  Movement movement(const Field* field) const;
  // Its required entities, of one type if a shape is given.
  std::vector<Subject> required(const Shape* shape = nullptr) const;
  bool creates(const Shape* shape) const;
  // Whether the path names the subject, as opposed to the body.
  bool addresses(const Subject& subject) const;
  // The traffic has too few of its accepted steps to tell what it does.
  bool is_unexplored() const;
  bool takes_amount() const;
  // Whether the amount that it is sent raises (1) or lowers (-1) the field.
  bool moves_by_amount(const Field* field, int sign) const;
};

// The material, read and cross-referenced. Its parts point at each other, so it stays in place.
struct Knowledge {
  explicit Knowledge(const Material& material);
  Knowledge(const Knowledge&) = delete;

  const Shape* shape_of(const std::string& type) const;
  // The role that anyone can sign up for: the first whose actors are fresh in every sequence.
  const model::Role* ordinary_role() const;
  Endpoint endpoint_of(const model::Request& request, const std::string& name) const;
  // Whether code that calls something by this key means a type other than this one.
  bool names_another_type(const std::string& key, const Shape& shape) const;
  // The sentences, wherever they stand, that speak of this type's field.
  std::vector<const Sentence*> sentences_on(const Shape& shape, const Field& field) const;

  const model::Model& model;
  const openapi::Description* description;
  Code code;
  std::vector<Moment> moments;
  std::deque<Shape> shapes;  // But for shared roles, which other sequences change.
  std::deque<Behaviour> behaviours;
  Sentences sentences;  // Those of operations too, but none about a property.
};

// Fills in a behaviour's attempts, movements and effects.
void observe(Behaviour& behaviour, const Knowledge& knowledge);
std::deque<Shape> shapes_of(const model::Model& model, const std::vector<Moment>& moments);

}  // namespace rook::lawmaker::infer
