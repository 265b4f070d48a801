#include "timeline.h"

#include <fmt/format.h>

#include "rook/report/text.h"
#include "rook/support/text.h"
#include "rook/value/json.h"

namespace rook::report {
namespace {

using evidence::Counterexample;
using evidence::SentRequest;
using StepKind = model::Step::Kind;

constexpr std::size_t longest_step_value = 120;

Markup render_status(const std::optional<int>& status, bool is_accepted) {
  if (!status) return html("span.badge.bad", "no reply");
  if (is_accepted) return html("span.badge.good", std::to_string(*status));
  return html(*status >= 500 ? "span.badge.bad" : "span.badge.warning", std::to_string(*status));
}

Markup render_exchange(const SentRequest* sent, const Markup& status) {
  if (sent == nullptr) return html("p.request", status);
  return {html("p.request", {html("code", sent->request), status}),
          sent->reply.empty() ? Markup() : html("pre.reply", sent->reply)};
}

Markup render_call(const model::Call& call, const SentRequest* sent) {
  Markup words{html("span.faint", call.actor.value_or("anonymous")), html("b", call.action)};
  for (const auto& [name, entity] : call.refs) {
    words += html("code", call.refs.size() == 1 ? entity : fmt::format("{}={}", name, entity));
  }
  for (const auto& [name, value] : call.params) {
    words += html("code", fmt::format("{}={}", name, shorten(to_json(value), longest_step_value)));
  }
  for (const auto& [type, entity] : call.captures) {
    words += html("span.accent", "→ " + entity);
  }
  return html("div.call",
              {html("p", words), render_exchange(sent, render_status(call.status, call.ok))});
}

Markup render_fault(StepKind kind, const SentRequest* sent) {
  const bool is_restart = kind == StepKind::restart;
  Markup fault =
      html("p", {html("span.badge.warning", "fault"), html("b", is_restart ? "restart" : "retry"),
                 html("span.faint", is_restart ? "the app is killed and started again"
                                               : "the same bytes are sent again")});
  if (sent != nullptr) {
    fault += render_exchange(sent, render_status(sent->status, sent->reply.empty()));
  }
  return html("div.call", fault);
}

Markup render_calls(const Counterexample& counterexample, std::size_t index) {
  const model::Step& step = counterexample.steps[index];
  std::vector<const SentRequest*> sent;
  for (const SentRequest& request : counterexample.requests) {
    if (request.step == index) sent.push_back(&request);
  }
  sent.resize(step.calls.size() + 1);
  if (step.is_fault()) return render_fault(step.kind, sent.front());
  Markup calls;
  for (std::size_t member = 0; member < step.calls.size(); ++member) {
    calls += render_call(step.calls[member], sent[member]);
  }
  if (step.kind == StepKind::single) return calls;
  return html("div.group", {html("p.faint", "Sent at the same time"), calls});
}

// Without its steps, the terminal's text is the explanation and, for a race, the serial orders.
Markup render_break(Counterexample counterexample) {
  counterexample.steps.clear();
  Markup shown = html("b", "✗ The rule is broken here");
  if (!counterexample.explanation.empty()) {
    shown += html("pre", render_steps(counterexample, Style()));
  }
  if (!counterexample.observed.is_null()) {
    shown += html("details", {html("summary", "What the rule saw"),
                              html("pre", to_pretty_json(counterexample.observed))});
  }
  return html("div.break", shown);
}

}  // namespace

Markup render_timeline(const Counterexample& counterexample) {
  const auto& states = counterexample.states;
  const auto state_at = [&](std::size_t step) {
    return step < states.size() ? states[step] : Value();
  };
  Markup steps;
  for (std::size_t index = 0; index < counterexample.steps.size(); ++index) {
    const bool is_break =
        index == counterexample.violated_at_step && !counterexample.rule.id.empty();
    // A file from elsewhere may know only what the rule saw.
    const Value state = states.empty() && is_break ? counterexample.observed : state_at(index);
    const Value before = index > 0 ? state_at(index - 1) : Value();
    Markup step{html("div.calls", render_calls(counterexample, index)),
                html("div.state", render_state(states.empty() ? state : before, state))};
    if (is_break) step += render_break(counterexample);
    steps += {html(is_break ? "li.broken" : "li", step), "\n"};
  }
  return {html("div.columns", {html("span", "Step"), html("span", "State after it")}),
          html("ol.timeline", steps)};
}

}  // namespace rook::report
