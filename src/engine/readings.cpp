#include "readings.h"

#include <fmt/format.h>

namespace rook::engine {
namespace {

Stopped reading_failed(const model::Reader& reader, const std::string& why, std::string hint,
                       std::optional<Exchange> exchange = {}) {
  return {{.cause = Stop::Cause::reading_failed,
           .message = fmt::format("the reader '{}' failed: {}", reader.name, why),
           .hint = std::move(hint)},
          std::move(exchange)};
}

bool says_gone(int status) {
  return status == 404 || status == 410;
}

}  // namespace

void Readings::read_all(const Filter& is_wanted) {
  // A reader may set up its actor on the way, which can change what was already read.
  do {
    entities_read_ = world_.entities().size();
    for (std::size_t index = 0; index < *entities_read_; ++index) {
      Entity& entity = world_.at(index);
      if (!is_wanted || is_wanted(entity)) read(entity);
    }
    if (state_readers_.empty()) continue;
    Value::Map state;
    for (const model::Reader* reader : state_readers_) {
      state.emplace_back(reader->name, *run(*reader, nullptr));
    }
    world_.set_state(std::move(state));
  } while (!are_current());
}

void Readings::read(Entity& entity) {
  if (entity.reader == nullptr || entity.superseded) return;
  std::optional<Value> reading = run(*entity.reader, &entity);
  if (!reading && entity.reading.is_null()) {
    throw reading_failed(*entity.reader,
                         fmt::format("a new {} was already gone at its first reading", entity.type),
                         "Check the reader's path, and the fields that are captured for it.");
  }
  const bool unchanged = reading ? !entity.gone && *reading == entity.reading : entity.gone;
  if (unchanged) return;
  entity.gone = !reading;
  if (reading) entity.reading = std::move(*reading);
  entity.refresh();
}

std::optional<Value> Readings::run(const model::Reader& reader, const Entity* entity) {
  Value reading;
  for (const auto& part : reader.requests) {
    const auto more = run(reader, part, entity);
    if (!more) return std::nullopt;
    if (entity != nullptr && !more->is_map()) {
      throw reading_failed(
          reader, fmt::format("it gave {}, but an entity is a map", describe(more->kind())),
          "Pick a map from the reply with `select`, or name its parts with `fields`.");
    }
    reading = overlay(reading, *more);
  }
  return reading;
}

const Entity* Readings::who_reads(const model::ReaderRequest& part, const Entity* entity) {
  if (part.role) return &messenger_.actor({model_.find_role(*part.role), 0});
  return entity != nullptr && entity->owner ? world_.find(*entity->owner) : nullptr;
}

std::optional<Value> Readings::run(const model::Reader& reader, const model::ReaderRequest& part,
                                   const Entity* entity) {
  expr::Scope scope(&messenger_.scope());
  if (entity != nullptr) scope.bind(entity->type, entity->value);
  Outgoing outgoing = messenger_.prepare(part.request, who_reads(part, entity), std::move(scope));
  const Reply reply = messenger_.send(outgoing);

  if (reply.outcome != Outcome::accepted) {
    if (entity != nullptr && says_gone(reply.response.status)) return std::nullopt;
    const Exchange exchange = summarise(outgoing, reply);
    throw reading_failed(
        reader, exchange.describe(),
        exchange.advice("Check the reader's request, and that its `actor` may always read it."),
        exchange);
  }
  if (!part.select && !part.fields) {
    if (!reply.body.is_null()) return reply.body;
    if (reply.response.body.empty()) return entity != nullptr ? Value(Value::Map{}) : Value();
    // Taken for null, such a reply would agree with every other of its kind.
    const std::string cause = explain_missing_body(reply.to_value());
    if (cause.empty()) return reply.body;
    throw reading_failed(reader,
                         fmt::format("{} {} {}", outgoing.wire.method, outgoing.wire.target, cause),
                         "Check the reader's path and its Accept header. To read text, use "
                         "`fields` with `response.text`.");
  }
  outgoing.scope.bind("response", reply.to_value());
  if (!part.select) return messenger_.evaluate(*part.fields, outgoing.scope, part.request);
  Value selected = messenger_.evaluate(*part.select, outgoing.scope, part.request);
  if (entity != nullptr && selected.is_null()) return std::nullopt;
  return selected;
}

}  // namespace rook::engine
