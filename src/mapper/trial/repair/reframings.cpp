#include <fmt/format.h>

#include <algorithm>

#include "rook/survey/pattern.h"
#include "trial/repair/remedies.h"

namespace rook::mapper::trial {
namespace {

using model::DraftAction;
using survey::Pattern;

DraftAction with_header(DraftAction action, const std::string& name, const std::string& value) {
  set_value(action.request, {Field::Place::header, {name}}, value);
  return action;
}

DraftAction with_slash_toggled(DraftAction action) {
  std::string& target = action.request.target;
  const std::size_t end = std::min(target.find('?'), target.size());
  if (end > 1 && target[end - 1] == '/') {
    target.erase(end - 1, 1);
  } else if (end > 1) {
    target.insert(end, "/");
  }
  return action;
}

std::vector<DraftAction> for_redirect(DraftAction action, const Answer& refusal) {
  // Some frameworks send a browser back to its form, and tell only a JSON client why.
  std::vector<DraftAction> actions;
  if (action.request.json) actions.push_back(with_header(action, "Accept", "application/json"));
  if (action.request.method == "GET" || refusal.denies_access()) return actions;
  action.request.ok = fmt::format("response.status == {}", refusal.status());
  actions.push_back(std::move(action));
  return actions;
}

std::vector<DraftAction> for_media_type(const DraftAction& action, const Answer& refusal) {
  static const Pattern json_dialect(R"((application/[\w.-]+\+json))");
  std::vector<DraftAction> actions = other_encodings(action);
  for (const auto& type : json_dialect.all(refusal.header("accept-patch") + refusal.words())) {
    actions.push_back(with_header(action, "Content-Type", type));
  }
  return actions;
}

}  // namespace

std::vector<DraftAction> other_encodings(const DraftAction& action) {
  if (action.request.method == "GET") return {};
  const Value body = body_of(action.request);
  DraftAction bare = action;
  model::DraftRequest& request = bare.request;
  request.json.reset();
  request.body.reset();
  request.form.clear();
  request.multipart.clear();
  std::erase_if(request.headers,
                [](const auto& header) { return squeezed(header.first) == "contenttype"; });

  std::vector<DraftAction> actions;
  const auto add = [&]() -> model::DraftRequest& { return actions.emplace_back(bare).request; };
  add().json = body.is_null() ? Value(request.query) : body;
  const auto is_nested = [](const auto& member) { return member.second.is_map(); };
  if (!body.is_map() || std::ranges::any_of(body.as_map(), is_nested)) return actions;
  add().form = body.as_map();
  add().multipart = body.as_map();
  std::ranges::copy(body.as_map(), std::back_inserter(add().query));
  return actions;
}

std::vector<DraftAction> reframings(const DraftAction& action, const Answer& refusal) {
  switch (refusal.status()) {
    case 301:
    case 307:
    case 308:
    case 404:
    case 405:
      return {with_slash_toggled(action)};
    case 302:
    case 303:
      return for_redirect(action, refusal);
    case 406:
      return {with_header(action, "Accept", "application/json")};
    case 415:
      return for_media_type(action, refusal);
    case 428:
      return {with_header(action, "If-Match", "*")};
    default:
      return {};
  }
}

}  // namespace rook::mapper::trial
