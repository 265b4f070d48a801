#include "infer/knowledge.h"

#include <fmt/format.h>

#include <algorithm>
#include "infer/text/vocabulary.h"

namespace rook::lawmaker::infer {
namespace {

constexpr std::size_t enough_steps = 5;

void add_operation(Sentences& sentences, const openapi::Operation& operation) {
  const std::string place = fmt::format("{} {}", operation.method, operation.path);
  add_described(sentences, place, operation.summary);
  add_described(sentences, place, operation.description);
  for (const openapi::Response& response : operation.responses) {
    if (response.status.starts_with('4') && response.status != "401" && response.status != "404") {
      add_described(sentences, place, response.description, response.status);
    }
  }
}

Sentences sentences_of(const Material& material, const Code& code) {
  Sentences sentences;
  if (material.description != nullptr) {
    add_described(sentences, "info", material.description->summary);
    for (const openapi::Operation& operation : material.description->operations) {
      add_operation(sentences, operation);
    }
  }
  if (material.description != nullptr && material.description->schemas) {
    for (const openapi::Schema& schema : *material.description->schemas) {
      if (!schema.name.empty()) add_described(sentences, schema.name, schema.description);
    }
  }
  for (const Listing& listing : code.listings()) {
    add_remarks(sentences, listing.remarks);
  }
  for (const SourceFile& file : material.survey.tests) {
    add_test_names(sentences, file);
  }
  for (const SourceFile& file : material.survey.notes) {
    add_notes(sentences, file);
  }
  return sentences;
}

std::vector<Subject> subjects_of(const model::Action& action, const Knowledge& knowledge) {
  std::vector<Subject> subjects;
  for (const model::Requirement& requirement : action.requirements) {
    subjects.push_back({requirement.name, knowledge.shape_of(requirement.type), &requirement});
  }
  for (const model::Capture& capture : action.captures) {
    if (std::ranges::count(subjects, capture.type, &Subject::name) > 0) continue;
    subjects.push_back({capture.type, knowledge.shape_of(capture.type), nullptr, true});
  }
  if (action.roles.size() == 1) subjects.push_back({"actor", knowledge.shape_of(action.roles[0])});
  std::erase_if(subjects, [](const Subject& subject) { return subject.shape == nullptr; });
  return subjects;
}

// `POST /tabs/{id}/refunds` may be served by a function called `refunds` or `refund`.
void add_last_word(std::vector<std::string>& names, const model::Request& request) {
  const std::string& target = request.target.source();
  const std::size_t slash = target.rfind('/');
  if (request.method != "POST" || slash == std::string::npos || target.find('{') > slash) return;
  const std::string word = target.substr(slash + 1);
  names.push_back(word);
  if (word.ends_with('s')) names.push_back(word.substr(0, word.size() - 1));
}

void describe_shape(Shape& shape, const Knowledge& knowledge) {
  const model::Reader* reader = knowledge.model.find_reader(shape.type);
  if (reader == nullptr || knowledge.description == nullptr) return;
  for (const model::ReaderRequest& part : reader->requests) {
    const auto* operation =
        knowledge.description->find(part.request.method, part.request.target.source());
    // A reader's `fields` may give the reply's names to other values, and a list's holder has its
    // own.
    const bool picks_from_list =
        part.select && part.select->source().find(".filter(") != std::string::npos;
    if (operation != nullptr && !part.fields && !picks_from_list)
      describe_fields(shape, *operation);
  }
}

}  // namespace

std::string Subject::was_there() const {
  return shape->may_vanish && !is_new ? fmt::format("!before.{}._gone", name) : "";
}

std::string Subject::is_there() const {
  return shape->may_vanish ? fmt::format("!{}._gone", name) : "";
}

bool Endpoint::documents(std::string_view status) const {
  return operation != nullptr &&
         std::ranges::count(operation->responses, status, &openapi::Response::status) > 0;
}

bool Behaviour::only_reads() const {
  return action->request.method == "GET" || action->request.method == "HEAD";
}

Movement Behaviour::movement(const Field* field) const {
  const auto found = movements.find(field);
  return found == movements.end() ? Movement{} : found->second;
}

std::vector<Subject> Behaviour::required(const Shape* shape) const {
  std::vector<Subject> found;
  for (const Subject& subject : subjects) {
    const bool fits = shape == nullptr || subject.shape == shape;
    if (subject.requirement != nullptr && fits) found.push_back(subject);
  }
  return found;
}

bool Behaviour::creates(const Shape* shape) const {
  return std::ranges::count(action->captures, shape->type, &model::Capture::type) > 0;
}

bool Behaviour::addresses(const Subject& subject) const {
  const auto references = action->request.target.references();
  return !references.empty() && references.back().path[0] == subject.name;
}

bool Behaviour::takes_amount() const {
  return std::ranges::any_of(action->params, &model::Param::is_numeric);
}

bool Behaviour::moves_by_amount(const Field* field, int sign) const {
  return std::ranges::any_of(effects, [&](const Effect& effect) {
    return effect.field == field && effect.sign == sign && !effect.param.empty();
  });
}

bool Behaviour::is_unexplored() const {
  return accepted.size() < enough_steps && !only_reads();
}

Knowledge::Knowledge(const Material& material)
    : model(material.model),
      description(material.description),
      code(material.survey),
      moments(moments_of(model, material.traffic)),
      shapes(shapes_of(model, moments)),
      sentences(sentences_of(material, code)) {
  for (Shape& shape : shapes) {
    describe_shape(shape, *this);
  }
  for (const model::Action& action : model.actions) {
    if (action.expect_refused) continue;
    Behaviour& behaviour =
        behaviours.emplace_back(Behaviour{endpoint_of(action.request, action.name), &action,
                                          Phrase(action.name), subjects_of(action, *this)});
    observe(behaviour, *this);
    for (const Guard& guard : behaviour.handler.guards) {
      if (!guard.provisos.empty()) continue;
      for (Excess& excess : excesses_of(guard, code)) {
        behaviour.excesses.emplace_back(&guard, std::move(excess));
      }
    }
  }
}

const Shape* Knowledge::shape_of(const std::string& type) const {
  const auto found = std::ranges::find(shapes, type, &Shape::type);
  return found == shapes.end() ? nullptr : &*found;
}

const model::Role* Knowledge::ordinary_role() const {
  for (const model::Role& role : model.roles) {
    if (!role.shared && !Phrase(role.name).has(vocabulary::privileged)) return &role;
  }
  return nullptr;
}

Endpoint Knowledge::endpoint_of(const model::Request& request, const std::string& name) const {
  const std::string& target = request.target.source();
  Endpoint endpoint{.place = fmt::format("{} {}", request.method, target)};
  std::vector<std::string> names{name};
  add_last_word(names, request);
  if (description != nullptr) endpoint.operation = description->find(request.method, target);
  if (endpoint.operation != nullptr) {
    endpoint.place = fmt::format("{} {}", request.method, endpoint.operation->path);
    add_operation(endpoint.sentences, *endpoint.operation);
    names.insert(names.begin(), endpoint.operation->id);
  }
  endpoint.handler = code.handler(request.method, target, model.app.base_path.source(), names);
  add_remarks(endpoint.sentences, endpoint.handler.remarks);
  return endpoint;
}

bool Knowledge::names_another_type(const std::string& key, const Shape& shape) const {
  return std::ranges::any_of(
      shapes, [&](const Shape& other) { return &other != &shape && key_of(other.type) == key; });
}

std::vector<const Sentence*> Knowledge::sentences_on(const Shape& shape, const Field& field) const {
  // Where several types have such a field, a sentence must say whose it means.
  const bool ambiguous = std::ranges::any_of(shapes, [&](const Shape& other) {
    return &other != &shape && other.find(field.key) != nullptr;
  });
  std::vector<const Sentence*> found;
  for (const Sentence& sentence : field.sentences) {
    found.push_back(&sentence);
  }
  for (const Sentence& sentence : sentences) {
    if (!sentence.words.mentions(field.words)) continue;
    if (!ambiguous || sentence.words.mentions(shape.words)) found.push_back(&sentence);
  }
  return found;
}

}  // namespace rook::lawmaker::infer
