#include "infer/patterns/access/probe.h"

namespace rook::lawmaker::infer {
namespace {

// A probe is refused every time, so its steps take a sequence nowhere.
constexpr double probe_weight = 0.2;

Value source_of(const model::ValueTemplate& value) {
  using Kind = model::ValueTemplate::Kind;
  if (value.kind == Kind::constant) return value.constant;
  if (value.kind == Kind::text) return value.text.source();
  Value::List items;
  Value::Map members;
  for (std::size_t index = 0; index < value.items.size(); ++index) {
    if (value.kind == Kind::map) {
      members.emplace_back(value.keys[index].source(), source_of(value.items[index]));
    } else {
      items.push_back(source_of(value.items[index]));
    }
  }
  return value.kind == Kind::map ? Value(members) : Value(items);
}

Value source_of(const model::MultipartField& field) {
  if (!field.filename && !field.content_type) return source_of(field.content);
  Value::Map part{{"content", source_of(field.content)}};
  if (field.filename) part.emplace_back("filename", field.filename->source());
  if (field.content_type) part.emplace_back("content_type", field.content_type->source());
  return part;
}

template <typename Template>
Value::Map sources_of(const model::TemplateNamed<Template>& templates) {
  Value::Map sources;
  for (const auto& [name, value] : templates) {
    sources.emplace_back(name.source(), source_of(value));
  }
  return sources;
}

}  // namespace

model::DraftRequest draft_of(const model::Request& request) {
  model::DraftRequest draft{.method = request.method,
                            .target = request.target.source(),
                            .query = sources_of(request.query),
                            .form = sources_of(request.form),
                            .multipart = sources_of(request.multipart),
                            .ok = request.ok ? request.ok->source() : ""};
  for (const auto& [name, value] : request.headers) {
    draft.headers.emplace_back(name.source(), value.source());
  }
  if (request.body_kind == model::Request::BodyKind::json) draft.json = source_of(request.json);
  if (request.body_kind == model::Request::BodyKind::text) draft.body = request.text.source();
  return draft;
}

model::DraftAction probe_of(const model::Action& action, std::string name) {
  model::DraftAction probe{.name = std::move(name),
                           .roles = action.roles,
                           .params = action.params,
                           .request = draft_of(action.request)};
  for (const model::Requirement& required : action.requirements) {
    probe.requirements.push_back({required.name, required.type, required.owner,
                                  required.where ? required.where->source() : ""});
  }
  for (model::Param& param : probe.params) {
    param.edges.clear();
  }
  return probe;
}

Candidate refusal_of(model::DraftAction probe, std::string text, Grounds grounds) {
  probe.weight = probe_weight;
  probe.parallel = false;
  probe.expect_refused = true;
  return {.id = probe.name + std::string(model::refusal_suffix),
          .text = std::move(text),
          .scope = {probe.name},
          .check = "!response.ok",
          .grounds = std::move(grounds),
          .actions = {probe}};
}

}  // namespace rook::lawmaker::infer
