#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "layout.h"
#include "rook/report/text.h"
#include "rook/support/text.h"
#include "rook/value/json.h"

namespace rook::report {
namespace {

using evidence::Counterexample;
using evidence::SentRequest;
using StepKind = model::Step::Kind;

constexpr std::size_t longest_value = 30;
constexpr std::size_t longest_request = 48;
constexpr std::size_t longest_reply = 60;

std::string describe_call(const model::Call& call) {
  std::string text = call.action;
  for (const auto& [name, entity] : call.refs) {
    text += call.refs.size() == 1 ? " " + entity : fmt::format(" {}={}", name, entity);
  }
  for (const auto& [name, value] : call.params) {
    text += fmt::format(" {}={}", name, shorten(to_json(value), longest_value));
  }
  return text;
}

std::string member_letter(std::size_t member) {
  return {static_cast<char>('a' + member)};
}

Cell status_cell(const std::optional<int>& status, bool is_accepted) {
  if (!status) return {"---", Tone::bad};
  if (is_accepted) return {std::to_string(*status), Tone::good};
  return {std::to_string(*status), *status >= 500 ? Tone::bad : Tone::warning};
}

Row call_row(std::string label, const model::Call& call, const SentRequest* sent) {
  std::vector<std::string> captured;
  for (const auto& [type, entity] : call.captures) {
    captured.push_back(entity);
  }
  Cell result{sent != nullptr ? shorten(sent->reply, longest_reply) : "", Tone::faint};
  if (!captured.empty()) result = {fmt::format("→ {}", fmt::join(captured, ", ")), Tone::accent};
  return {{std::move(label), Tone::faint},
          {call.actor.value_or("anonymous")},
          {describe_call(call), Tone::strong},
          {sent != nullptr ? shorten(sent->request, longest_request) : "", Tone::faint},
          status_cell(call.status, call.ok),
          result};
}

Row fault_row(std::string label, StepKind kind, const SentRequest* sent) {
  if (kind == StepKind::restart) {
    return {{std::move(label), Tone::faint},
            {"fault", Tone::warning},
            {"restart: the app is killed and started again", Tone::strong}};
  }
  Row row{{std::move(label), Tone::faint}, {"fault", Tone::warning}, {"retry", Tone::strong}};
  if (sent != nullptr) {
    row.push_back({shorten(sent->request, longest_request), Tone::faint});
    row.push_back(status_cell(sent->status, sent->reply.empty()));
    row.push_back({"the same bytes again", Tone::faint});
  }
  return row;
}

std::vector<Row> step_rows(const Counterexample& counterexample) {
  std::vector<Row> rows;
  for (std::size_t index = 0; index < counterexample.steps.size(); ++index) {
    const model::Step& step = counterexample.steps[index];
    const std::string number = std::to_string(index + 1);
    if (step.is_fault()) {
      rows.push_back(fault_row(number, step.kind, counterexample.find_request(index, 0)));
    }
    for (std::size_t member = 0; member < step.calls.size(); ++member) {
      const bool in_group = step.kind == StepKind::parallel;
      rows.push_back(call_row(in_group ? number + member_letter(member) : number,
                              step.calls[member], counterexample.find_request(index, member)));
    }
    if (step.kind != StepKind::parallel) continue;
    const std::string delay = step.offsets_us.empty()
                                  ? ""
                                  : fmt::format(", at {} µs", fmt::join(step.offsets_us, " and "));
    rows.push_back(
        {{}, {fmt::format("(step {}: sent at the same time{})", number, delay), Tone::faint}});
  }
  return rows;
}

std::string letters_of(const Value* members, const char* separator) {
  std::vector<std::string> letters;
  if (members == nullptr || !members->is_list()) return "";
  const Value::List& items = members->as_list();
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (items[index] == Value(true)) letters.push_back(member_letter(index));
    if (!items[index].is_number()) continue;
    const auto member = items[index].as_number().to_int().value_or(0);
    letters.push_back(member_letter(static_cast<std::size_t>(member)));
  }
  return letters.empty() ? "none" : fmt::format("{}", fmt::join(letters, separator));
}

// The group's outcome, beside that of each serial order.
std::string render_serial_orders(const Value& together, const Value::List& orders,
                                 const Style& style) {
  constexpr std::size_t most_columns = 4;
  std::vector<std::string> fields;
  Row heading{{"sent", Tone::faint}, {"accepted", Tone::faint}};
  for (const auto& [name, value] : together.as_map()) {
    if (name == "accepted" || fields.size() == most_columns) continue;
    fields.push_back(name);
    heading.push_back({name, Tone::faint});
  }
  const auto row_of = [&](std::string label, const Value& run, Tone tone) {
    Row row{{std::move(label), tone}, {letters_of(run.find("accepted"), ", "), tone}};
    for (const std::string& field : fields) {
      const Value* own = run.find(field);
      const Value& value = own != nullptr ? *own : *together.find(field);
      row.push_back({shorten(to_json(value), longest_value), tone});
    }
    row.emplace_back();
    return row;
  };
  heading.emplace_back();
  std::vector<Row> rows{heading, row_of("together", together, Tone::bad)};
  for (const Value& run : orders) {
    rows.push_back(row_of(letters_of(run.find("order"), " then "), run, Tone::plain));
  }
  return "\n" + render_table(rows, style);
}

}  // namespace

std::string render_steps(const Counterexample& counterexample, const Style& style) {
  // A function's call has no actor, request or status.
  if (!counterexample.scanned_module.empty() && !counterexample.explanation.empty()) {
    return render_paragraph(counterexample.explanation, Tone::bad, style);
  }
  std::string text = render_table(step_rows(counterexample), style);
  if (counterexample.explanation.empty()) return text;
  text += "\n" + render_paragraph(counterexample.explanation, Tone::bad, style);

  const Value* together = counterexample.observed.find("together");
  const Value* orders = counterexample.observed.find("one_at_a_time");
  if (together != nullptr && together->is_map() && orders != nullptr && orders->is_list()) {
    text += render_serial_orders(*together, orders->as_list(), style);
  }
  return text;
}

}  // namespace rook::report
