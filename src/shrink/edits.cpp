#include "edits.h"

#include <algorithm>
#include <set>

namespace rook::shrink {

using model::Sequence;
using StepKind = model::Step::Kind;

std::vector<Place> places_in(const Sequence& sequence) {
  std::vector<Place> places;
  for (std::size_t step = 0; step < sequence.size(); ++step) {
    const std::size_t members = std::max<std::size_t>(1, sequence[step].calls.size());
    for (std::size_t member = 0; member < members; ++member) {
      places.push_back({step, member});
    }
  }
  return places;
}

std::vector<ValuePlace> values_in(const model::Model& model, const Sequence& sequence) {
  std::vector<ValuePlace> values;
  for (const Place& place : places_in(sequence)) {
    const model::Call* call = call_at(sequence, place);
    if (call == nullptr) continue;
    for (const model::Param& param : model.find_action(call->action)->params) {
      values.push_back({place, &param});
    }
  }
  return values;
}

const model::Call* call_at(const Sequence& sequence, const Place& place) {
  const auto& calls = sequence[place.step].calls;
  return calls.empty() ? nullptr : &calls[place.member];
}

const Value& value_at(const Sequence& sequence, const ValuePlace& place) {
  return *model::lookup(call_at(sequence, place.place)->params, place.param->name);
}

void set_value(Sequence& sequence, const ValuePlace& place, Value value) {
  auto& params = sequence[place.place.step].calls[place.place.member].params;
  *model::lookup(params, place.param->name) = std::move(value);
}

bool is_plain_number(const Sequence& sequence, const ValuePlace& place) {
  return place.param->is_numeric() && place.param->in_range(value_at(sequence, place));
}

Sequence without(const Sequence& sequence, const std::vector<Place>& places) {
  const auto is_dropped = [&](std::size_t step, std::size_t member) {
    return std::ranges::any_of(
        places, [&](const Place& place) { return place.step == step && place.member == member; });
  };
  Sequence rest;
  for (std::size_t index = 0; index < sequence.size(); ++index) {
    const model::Step& step = sequence[index];
    if (step.is_fault()) {
      const bool lost_request =
          step.kind == StepKind::retry && index > 0 && is_dropped(index - 1, 0);
      if (!is_dropped(index, 0) && !lost_request) rest.push_back(step);
      continue;
    }
    model::Step kept;
    for (std::size_t member = 0; member < step.calls.size(); ++member) {
      if (is_dropped(index, member)) continue;
      kept.calls.push_back(step.calls[member]);
      if (!step.offsets_us.empty()) kept.offsets_us.push_back(step.offsets_us[member]);
    }
    if (kept.calls.size() > 1) kept.kind = StepKind::parallel;
    if (kept.calls.size() == 1) kept.offsets_us.clear();
    if (!kept.calls.empty()) rest.push_back(std::move(kept));
  }
  return rest;
}

Sequence without_orphans(const model::Model& model, Sequence sequence) {
  std::set<std::string> captured;
  std::vector<Place> orphans;
  const auto exists = [&](const auto& ref) {
    return captured.contains(ref.second) || model.find_actor(ref.second);
  };
  for (std::size_t step = 0; step < sequence.size(); ++step) {
    std::set<std::string> captured_here;
    for (std::size_t member = 0; member < sequence[step].calls.size(); ++member) {
      const model::Call& call = sequence[step].calls[member];
      if (!std::ranges::all_of(call.refs, exists)) {
        orphans.push_back({step, member});
        continue;
      }
      for (const auto& [type, entity] : call.captures) {
        captured_here.insert(entity);
      }
    }
    captured.merge(captured_here);
  }
  return orphans.empty() ? sequence : without(sequence, orphans);
}

Sequence renamed(Sequence sequence, const std::string& from, const std::string& to) {
  for (model::Step& step : sequence) {
    for (model::Call& call : step.calls) {
      if (call.actor == from) call.actor = to;
      for (auto& [name, entity] : call.refs) {
        if (entity == from) entity = to;
      }
    }
  }
  return sequence;
}

}  // namespace rook::shrink
