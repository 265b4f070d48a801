#include "description/action.h"

#include <fmt/format.h>

#include <algorithm>

#include "description/request.h"
#include "description/texts.h"
#include "description/times.h"
#include "rook/value/json.h"

namespace rook::mapper {
namespace {

using Type = openapi::Schema::Type;

constexpr std::size_t max_reference_variants = 2;

class Builder {
 public:
  Builder(const Route& route, const Variant& variant, const Api& api)
      : route_(route), api_(api), action_{.route = &route, .variant = variant} {
    roles_ = api.permissions.roles_for(route);
    for (const auto* role : roles_)
      action_.draft.roles.push_back(role->draft.name);
    fill_slots();
    fill_request();
  }

  Action take() { return std::move(action_); }

  // The other variants that this, the plain one, has shown to exist.
  std::vector<Variant> variants() const {
    std::vector<Variant> variants;
    for (const auto& name : unsent_references_) {
      if (route_.is("POST PATCH") && variants.size() < max_reference_variants) {
        variants.push_back({.reference = name});
      }
    }
    if (has_lines_) variants.push_back({.items = 2});
    if (has_extras_) variants.push_back({.is_minimal = true});
    for (auto& variant : variants)
      variant.names_a_new_one = action_.variant.names_a_new_one;
    return variants;
  }

 private:
  std::string require(Resource& resource, const std::string& wanted) {
    auto name = names_.claim(names_.is_taken(snake_case(wanted)) ? "other_" + wanted : wanted);
    action_.draft.requirements.push_back({name, resource.type});
    resource.is_required = true;
    return name;
  }

  // From the right, since an entity knows the slots of the path at which it was made.
  std::vector<std::size_t> slot_owners(const std::vector<Resource*>& resources) const {
    std::vector<std::size_t> owners(resources.size(), resources.size());
    for (auto index = resources.size(); index-- > 0;) {
      if (owners[index] != resources.size()) continue;
      owners[index] = index;
      for (std::size_t outer = 0; resources[index] != nullptr && outer < index; ++outer) {
        const bool is_free = owners[outer] == resources.size();
        if (is_free && resources[index]->scope_at(route_.slots[outer]) != nullptr) {
          owners[outer] = index;
        }
      }
    }
    return owners;
  }

  void fill_slots() {
    const auto& slots = route_.slots;
    std::vector<Resource*> resources;
    for (const auto& slot : slots) {
      auto* resource = api_.catalog.in(slot);
      resources.push_back(resource != nullptr && resource->field_named(slot.name) ? resource
                                                                                  : nullptr);
    }
    if (action_.variant.names_a_new_one) resources.back() = nullptr;

    const auto owners = slot_owners(resources);
    std::map<std::size_t, std::string> bound;
    for (std::size_t index = 0; index < slots.size(); ++index) {
      const auto owner = owners[index];
      auto* resource = resources[owner];
      if (resource == nullptr) {
        const auto part = part_of_the_subject(slots[index].noun, slots[index].name);
        action_.slot_values.push_back(part ? *part : free_slot(slots[index]));
        continue;
      }
      if (!bound.contains(owner)) bound[owner] = require(*resource, resource->type);
      const auto field = owner == index ? *resource->field_named(slots[index].name)
                                        : resource->scope_at(slots[index])->field;
      action_.slot_values.push_back(template_of(resource->use(bound[owner], field)));
      action_.subject = resource;
      in_path_[resource] = bound[owner];
    }
  }

  // The id of one of the things that the subject lists, such as a poll's options.
  std::optional<std::string> part_of_the_subject(const std::string& noun,
                                                 const std::string& input) {
    auto* subject = action_.subject;
    if (subject == nullptr || subject->role != nullptr || !is_named_like_an_id(input)) return {};
    const auto& source = subject->sources.front();
    if (source.record.schema == nullptr) return std::nullopt;
    for (const auto& [name, schema, required] : source.record.schema->properties) {
      if (noun_of(name) != noun || name != snake_case(name) || schema->items == nullptr ||
          concrete(*schema->items).find("id") == nullptr)
        continue;
      const auto list = subject->use(in_path_[subject], name);
      auto& requirement = *std::ranges::find(action_.draft.requirements, in_path_[subject],
                                             &model::DraftRequirement::name);
      requirement.where +=
          fmt::format("{}size({}) > 0", requirement.where.empty() ? "" : " && ", list);
      const auto pick = params_.add(integer_param(noun, 0, 3));
      return template_of(fmt::format("{0}[{1} % size({0})].id", list, pick));
    }
    return std::nullopt;
  }

  std::string free_slot(const Slot& slot) {
    const auto& schema = *slot.schema;
    if (action_.variant.names_a_new_one && &slot == &route_.slots.back()) {
      return unique_text(schema, "unique.step");
    }
    if (mentions(slot.name, "index position"))
      return template_of(params_.add(integer_param(slot.name, 0, 2, {-1})));
    if (is_named_like_an_id(slot.name) && schema.choices.empty()) action_.unknown_id = slot.name;
    const bool is_any_text = (schema.type == Type::string || schema.type == Type::unknown) &&
                             schema.choices.empty() && !schema.example && !schema.default_value;
    const bool is_key =
        mentions(slot.name, "key name") && schema.type == Type::string && schema.choices.empty();
    if ((is_any_text || is_key) && !is_address(slot.name, schema) && !is_time(slot.name, schema)) {
      // The same in each step, so that what one writes there the next can find.
      return unique_text(schema, "unique.sequence");
    }
    if (!is_scalar(schema)) return template_of("unique.sequence");
    // As one expression, so that a slash in it is encoded.
    const auto text = to_plain_text(ValueMaker(params_).make(slot.name, schema));
    return text == safe_path(text) && text.find('/') == std::string::npos
               ? text
               : template_of(expression_of(text));
  }

  void fill_request() {
    Options options(route_, action_.variant, action_.subject, api_.catalog);
    ValueMaker values(params_);
    values.items = action_.variant.items;
    values.wants = [&](const Field& field) { return options.wants(field); };
    values.known = [&](const Field& field) -> std::optional<Value> {
      if (!is_scalar(*field.schema)) {
        note_list(field, options);
        return std::nullopt;
      }
      auto value = known(field, options);
      action_.sent.emplace(snake_case(field.name), value);
      return value;
    };
    auto& request = action_.draft.request;
    request = request_for(route_, action_.slot_values, values, api_.cast.carrier);
    if (!roles_.empty()) add_credentials(request, *roles_.front());
    has_extras_ = options.has_extras();
    unsent_references_ = options.unsent_references();
    mark_idempotent();
  }

  void note_list(const Field& field, const Options& options) {
    const auto& schema = concrete(*field.schema);
    if (schema.items == nullptr || schema.max_length.value_or(2) < 2 || route_.only_reads()) return;
    has_lines_ |= schema.min_length.value_or(0) < 2 && options.holds_reference(field);
  }

  void mark_idempotent() {
    const auto is_key = [](const openapi::Parameter& parameter) {
      return is_idempotency_key(parameter.name, parameter.description);
    };
    const auto was_sent = [](const auto& input) { return is_idempotency_key(input.first, ""); };
    action_.draft.idempotent =
        !route_.only_reads() && (std::ranges::any_of(route_.operation->parameters, is_key) ||
                                 std::ranges::any_of(action_.sent, was_sent));
  }

  Value known(const Field& field, const Options& options) {
    if (auto own = of_the_subject(field, options)) return *own;
    if (const auto reference = reference_in(field, route_, action_.subject, api_.catalog)) {
      if (auto value = referring(field, *reference)) return *value;
    } else if (const auto part = part_of_the_subject(noun_in(field.name), field.name)) {
      return *part;
    } else if (is_named_like_an_id(field.name) && snake_case(field.name) != "id" &&
               concrete(*field.schema).choices.empty() &&
               !mentions(field.name, "x request external client transaction reference event")) {
      action_.unknown_id = field.name;
    }
    return ValueMaker(params_).make(field);
  }

  // What an update must repeat: the subject's key, and the version that it last read.
  std::optional<Value> of_the_subject(const Field& field, const Options& options) {
    auto* subject = action_.subject;
    const auto name = snake_case(field.name);
    if (options.identifies_the_subject(field)) {
      if (subject != nullptr && subject->has_field(name)) {
        return template_of(subject->use(in_path_[subject], name));
      }
      if (auto own = subject == nullptr ? actors_own(api_.catalog.people, name) : std::nullopt)
        return own;
    }
    if (subject == nullptr || !is_among(name, "version expected_version revision lock_version")) {
      return std::nullopt;
    }
    for (const auto* version : {"version", "revision", "lock_version"}) {
      if (subject->role == nullptr && subject->has_field(version) &&
          concrete(*field.schema).type != Type::string)
        return template_of(subject->use(in_path_[subject], version));
    }
    return std::nullopt;
  }

  std::optional<Value> actors_own(Resource* resource, const std::string& field) const {
    const bool is_the_actor = resource != nullptr && resource->role != nullptr && !roles_.empty() &&
                              roles_.front() == resource->role && resource->has_field(field);
    // Each role that may act must have captured it.
    if (!is_the_actor || roles_.size() != 1) return std::nullopt;
    return template_of(resource->use("actor", field));
  }

  std::optional<Value> referring(const Field& field, const Reference& reference) {
    auto& resource = *reference.resource;
    const auto& qualifier = reference.qualifier;
    const bool is_made_here = &resource == api_.catalog.made_by(route_);
    if (is_made_here && !in_path_.contains(&resource) && field.required) {
      // The first of its kind has no other to point to.
      return field.schema->nullable ? std::optional(Value()) : std::nullopt;
    }
    const bool is_own = qualifier.empty()
                            ? api_.catalog.made_by(route_) != nullptr && route_.slots.empty()
                            : is_among(qualifier, "author sender buyer payer from");
    if (auto own = is_own ? actors_own(&resource, reference.field) : std::nullopt) return own;

    std::string name;
    if (qualifier.empty() && in_path_.contains(&resource) && !field.is_item &&
        (resource.role == nullptr || route_.ends_in_slot)) {
      name = in_path_[&resource];
    } else {
      const bool stands_alone =
          !qualifier.empty() && !is_among(qualifier, "to from into with other new");
      const auto wanted = stands_alone ? qualifier : qualifier + "_" + resource.type;
      name = require(resource, wanted);
    }
    const auto expression = resource.use(name, reference.field);
    const auto* key = resource.schema_of(reference.field);
    const bool needs_text = concrete(*field.schema).type == Type::string && key != nullptr &&
                            key->type == Type::integer;
    return template_of(needs_text ? "string(" + expression + ")" : expression);
  }

  const Route& route_;
  const Api& api_;
  Action action_;
  Params params_{&action_.draft.params};
  std::vector<const Role*> roles_;
  Names names_;
  std::map<const Resource*, std::string> in_path_;
  bool has_lines_ = false;
  bool has_extras_ = false;
  std::vector<std::string> unsent_references_;
};

}  // namespace

std::vector<Action> actions_for(const Route& route, const Api& api) {
  const auto* made = api.catalog.made_by(route);
  const bool names = made != nullptr && made->sources.front().kind == Source::Kind::naming &&
                     made->sources.front().route == &route;
  Builder plain(route, {.names_a_new_one = names}, api);
  auto variants = plain.variants();
  if (names && route.is("PUT")) variants.emplace_back();

  std::vector<Action> actions{plain.take()};
  for (const auto& variant : variants) {
    auto action = Builder(route, variant, api).take();
    const bool is_for_a_reference = variant.items > 1 || !variant.reference.empty();
    const bool adds_one =
        action.draft.requirements.size() > actions.front().draft.requirements.size();
    if (adds_one || !is_for_a_reference) actions.push_back(std::move(action));
  }
  return actions;
}

}  // namespace rook::mapper
