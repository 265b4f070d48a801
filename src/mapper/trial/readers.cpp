#include "trial/readers.h"

#include <fmt/format.h>

#include <algorithm>

#include "trial/recipes.h"
#include "trial/repair/mend.h"
#include "trial/replies.h"

namespace rook::mapper::trial {
namespace {

using model::DraftAction;
using model::DraftReader;

// Privileged roles come first, as they are the likeliest to see everything.
std::vector<std::string> roles_to_read_as(const Ledger& ledger) {
  std::vector<std::string> roles;
  for (const bool shared : {true, false}) {
    for (const model::DraftRole& role : ledger.draft.roles) {
      if (role.shared == shared) roles.push_back(role.name);
    }
  }
  return roles;
}

// A reader with a role reads as its first actor, so it must also read what the second one makes.
bool gets_through(Ledger& ledger, const DraftReader& reader, const Script& script) {
  const Probe probe{.readers = {reader}, .fresh_actors = true};
  if (ledger.run(script, probe).stop) return false;
  const model::DraftRole* role = ledger.find_role(reader.role);
  if (role == nullptr || role->count < 2) return true;
  const Script swapped = with_actors_swapped(script, actor_name(*role, 0), actor_name(*role, 1));
  return !ledger.run(swapped, probe).stop;
}

// The reader's request is first sent as an action, so that its reply can be looked at.
class FirstReading {
 public:
  FirstReading(Ledger& ledger, DraftReader& reader, Script recipe, std::string entity)
      : ledger_(ledger), reader_(reader), recipe_(std::move(recipe)), entity_(std::move(entity)) {}

  bool find_someone_to_read();
  void give_up();

 private:
  bool read_as(const std::string& role);
  std::optional<Answer> send(const DraftAction& version, const std::optional<std::string>& actor);
  bool shape(DraftReader& reader, const Answer& answer) const;

  Ledger& ledger_;
  DraftReader& reader_;
  Script recipe_;
  std::string entity_;
  Value captured_ = Value::Map{};
  Script script_;
  std::string fault_;
};

std::optional<Answer> FirstReading::send(const DraftAction& version,
                                         const std::optional<std::string>& actor) {
  if (version.requirements.size() != 1 || !version.params.empty()) return std::nullopt;
  script_ = followed_by(
      recipe_, {.action = version.name, .actor = actor, .refs = {{reader_.name, entity_}}});
  const Run run = ledger_.run(script_, {.variant = &version});
  if (!run.reached_end_of(script_)) {
    if (fault_.empty() && run.stop) fault_ = ledger_.describe_trouble(run.stop->message);
    return std::nullopt;
  }
  const auto entity =
      std::ranges::find(run.entities, run.calls.back().refs[0].second, &engine::Entity::name);
  captured_ = entity->captured;
  return run.answers.back();
}

bool FirstReading::shape(DraftReader& reader, const Answer& answer) const {
  const auto is_missing = [&](const auto& field) { return misses(field.second, answer); };
  std::erase_if(reader.fields, is_missing);
  if (!reader.select.empty() && misses(reader.select, answer)) reader.select.clear();
  if (!reader.select.empty() || !reader.fields.empty()) return true;
  if (answer.body.is_null()) {
    // With nothing to pick from a page, the reader still tells when the entity is gone.
    reader.fields = fields_in_page(answer);
    if (reader.fields.empty()) reader.select = "{}";
    return true;
  }
  reader.select = locate_entity(answer, reader.name, captured_);
  if (reader.select.empty() && answer.body.is_list()) reader.fields = {{"items", "response.body"}};
  return answer.body.is_map() || answer.body.is_list();
}

bool FirstReading::read_as(const std::string& role) {
  const bool is_actor = ledger_.role_of(entity_) != nullptr;
  std::optional<std::string> actor = is_actor ? entity_ : owner_in(recipe_, entity_);
  if (!role.empty()) actor = actor_name(*ledger_.find_role(role), 0);
  DraftAction reading{.name = "read " + reader_.name,
                      .requirements = {{.name = reader_.name, .type = reader_.name}},
                      .request = reader_.request};
  if (actor) reading.roles = {ledger_.role_of(*actor)->name};

  const Sender sender = [&](const DraftAction& version) { return send(version, actor); };
  const auto first = sender(reading);
  if (!first) return false;
  Mended mended{reading, *first};
  if (!first->accepted && !first->failed()) mended = mend(mended, sender, {ledger_.bench.survey});
  if (fault_.empty() && !mended.answer.accepted) fault_ = ledger_.quote(mended.answer);

  DraftReader reader = reader_;
  reader.request = mended.action.request;
  reader.role = role;
  if (!mended.answer.accepted || !shape(reader, mended.answer)) return false;
  // An actor is read only once some step has used it.
  DraftAction& step = mended.action;
  const Probe probe{.variant = &step, .readers = {reader}};
  if (is_actor ? !sender(step) || ledger_.run(script_, probe).stop.has_value()
               : !gets_through(ledger_, reader, recipe_)) {
    return false;
  }
  reader_ = std::move(reader);
  ledger_.proven_readers.insert(reader_.name);
  return true;
}

bool FirstReading::find_someone_to_read() {
  std::vector<std::string> roles{""};
  std::ranges::copy(roles_to_read_as(ledger_), std::back_inserter(roles));
  const auto given = std::ranges::find(roles, reader_.role);
  if (given != roles.end()) std::rotate(roles.begin(), given, given + 1);
  // A request such as GET /me names nobody, so it tells only of whoever sends it.
  const bool names_it = templates_of(reader_.request).find(reader_.name + ".") != std::string::npos;
  if (!names_it && reader_.role.empty()) roles.resize(1);
  return std::ranges::any_of(roles, [&](const std::string& role) { return read_as(role); });
}

void FirstReading::give_up() {
  ledger_.reader_faults[reader_.name] =
      fault_.empty() ? "its reply is not the entity" : "it could not be read: " + fault_;
}

DraftReader* find_reader(Ledger& ledger, const std::string& name) {
  const auto reader = std::ranges::find(ledger.draft.readers, name, &DraftReader::name);
  return reader != ledger.draft.readers.end() ? &*reader : nullptr;
}

}  // namespace

void try_reader(Ledger& ledger, const std::string& type, const Answer& creation) {
  constexpr std::size_t most_identifiers = 4;
  DraftReader* reader = find_reader(ledger, type);
  if (reader == nullptr) return;
  const Script recipe = ledger.recipes.at(type);
  FirstReading reading(ledger, *reader, recipe, *model::lookup(recipe.back().captures, type));
  if (reading.find_someone_to_read()) return;

  // The paths may want another of the reply's identifiers, such as a slug.
  auto& captures = ledger.action(recipe.back().action).captures;
  auto& fields = std::ranges::find(captures, type, &model::DraftCapture::type)->fields;
  if (!fields.empty()) {
    const std::string original = fields.front().second;
    auto places = locate_field(creation, type, fields.front().first);
    std::erase(places, original);
    places.resize(std::min(places.size(), most_identifiers));
    for (const std::string& place : places) {
      fields.front().second = place;
      if (reading.find_someone_to_read()) return;
    }
    fields.front().second = original;
  }
  reading.give_up();
}

void try_readers_of_actors(Ledger& ledger) {
  for (DraftReader& reader : ledger.draft.readers) {
    const model::DraftRole* role = ledger.find_role(reader.name);
    if (role == nullptr || ledger.proven_readers.contains(reader.name)) continue;
    FirstReading reading(ledger, reader, {}, actor_name(*role, role->count - 1));
    if (!reading.find_someone_to_read()) reading.give_up();
  }
}

DraftReader* reader_at_fault(Ledger& ledger, const Run& run) {
  if (!run.stop || run.last.request.method.empty()) return nullptr;
  for (DraftReader& reader : ledger.draft.readers) {
    const auto says = [&](const std::string& text) {
      return run.stop->message.find(text) != std::string::npos;
    };
    const bool is_named =
        says(fmt::format("the reader '{}'", reader.name)) ||
        says(fmt::format("in {} {}: ", reader.request.method, reader.request.target));
    if (is_named && ledger.proven_readers.contains(reader.name)) return &reader;
  }
  return nullptr;
}

void take_as_gone(DraftReader& reader, int status) {
  const std::string mark = "response.status >= 300 ? null : ";
  reader.request.ok =
      fmt::format("{} || response.status == {}",
                  reader.request.ok.empty() ? "response.ok" : reader.request.ok, status);
  if (reader.select.starts_with(mark)) return;
  std::string reading = reader.select.empty() ? "response.body" : reader.select;
  if (!reader.fields.empty()) {
    reading.clear();
    for (const auto& [name, expression] : reader.fields) {
      reading += fmt::format("{}{}: {}", reading.empty() ? "{" : ", ",
                             model::literal_expression(name), expression);
    }
    reading += "}";
  }
  reader.fields.clear();
  reader.select = mark + reading;
}

void mend_reader(Ledger& ledger, DraftReader& reader, const Run& run) {
  const Answer& answer = run.last;
  const std::string moment = run.calls.empty() ? "at first" : "after " + run.calls.back().action;
  if (answer.status() >= 500 && ledger.recipes.contains(reader.name) &&
      gets_through(ledger, reader, ledger.recipes.at(reader.name))) {
    ledger.note(fmt::format("Reading a {} {} was answered {}. That may be a bug.", reader.name,
                            moment, ledger.quote(answer)));
    return;
  }
  std::vector<DraftReader> versions;
  const bool has_been_mended = !ledger.mended_readers.insert(reader.name).second;
  for (const std::string& role :
       has_been_mended ? std::vector<std::string>{} : roles_to_read_as(ledger)) {
    if (ledger.recipes.contains(reader.name)) versions.emplace_back(reader).role = role;
  }
  if (answer.status() >= 300 && answer.status() != 401 && answer.status() != 429) {
    take_as_gone(versions.emplace_back(reader), answer.status());
    versions.back().comment =
        fmt::format("It is answered {} {}, which is taken as gone.", answer.status(), moment);
  } else if (answer.body.is_null() && reader.select.empty() && reader.fields.empty()) {
    versions.emplace_back(reader).select = "response.body";
  }
  const Script script = accepted_calls(run);
  for (const DraftReader& version : versions) {
    if (script.empty() || !gets_through(ledger, version, script)) continue;
    reader = version;
    return;
  }
  ledger.proven_readers.erase(reader.name);
  ledger.reader_faults[reader.name] =
      fmt::format("it could not be read {}: {}", moment, ledger.quote(answer));
}

}  // namespace rook::mapper::trial
