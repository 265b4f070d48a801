#include "trial/access/set_up.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "description/texts.h"
#include "rook/engine/context.h"
#include "rook/support/secret_names.h"
#include "rook/survey/pattern.h"
#include "trial/access/csrf.h"
#include "trial/access/variables.h"
#include "trial/repair/edits.h"
#include "trial/repair/mend.h"
#include "trial/replies.h"

namespace rook::mapper::trial {
namespace {

using model::DraftAction;
using model::DraftRole;
using model::DraftSetup;
using survey::Pattern;

std::vector<std::string> variables_in(const model::DraftRequest& request) {
  static const Pattern mention(R"(\benv\.(\w+))");
  auto names = mention.all(templates_of(request));
  std::ranges::sort(names);
  return names;
}

bool sets_cookie(const Answer& answer) {
  return !answer.header("set-cookie").empty();
}

class Establishment {
 public:
  Establishment(Ledger& ledger, DraftRole& role) : ledger_(ledger), role_(role) {}

  std::optional<std::string> run();

 private:
  // The set-up as far as `index`, with this request there.
  std::optional<Answer> send(std::size_t index, const model::DraftRequest& request);
  std::optional<Answer> repair(std::size_t index, bool as_duplicate);
  std::optional<Mended> sign_in_as_signed_up(std::size_t index, const DraftAction& version);
  void replace(std::size_t index, const model::DraftRequest& request);
  Hints hints_for(std::size_t index) const;
  void correct_captures(DraftSetup& step, const Answer& answer) const;
  std::optional<std::string> settle_credential(const std::vector<Answer>& answers);
  std::string describe(std::size_t index, const std::optional<Answer>& answer) const;

  Ledger& ledger_;
  DraftRole& role_;
  std::string trouble_;
};

std::optional<Answer> Establishment::send(std::size_t index, const model::DraftRequest& request) {
  // Guessing must not turn into trying passwords.
  if (variables_in(request) != variables_in(role_.setup[index].request)) return std::nullopt;
  DraftRole part = role_;
  part.setup.resize(index + 1);
  part.setup.back() = {request};
  part.headers.clear();
  const Run run = ledger_.rig.set_up({.base_path = ledger_.draft.app.base_path}, part);
  if (run.answers.size() <= index) {
    if (run.stop) trouble_ = ledger_.describe_trouble(run.stop->message);
    return std::nullopt;
  }
  Answer answer = run.answers.back();
  const bool has_moved = answer.status() == 301 || answer.status() == 307 || answer.status() == 308;
  const bool is_sent_back = index + 1 == role_.setup.size() && answer.denies_access();
  answer.accepted = !run.stop && !has_moved && !is_sent_back;
  return answer;
}

Hints Establishment::hints_for(std::size_t index) const {
  Hints hints{.survey = ledger_.bench.survey};
  for (const DraftSetup& step : std::span(role_.setup).first(index)) {
    for (const Field& field : fields_of(step.request)) {
      hints.earlier.emplace_back(field.name(), *value_of(step.request, field));
    }
  }
  return hints;
}

// What is changed in the sign-up must be changed in the login too.
void Establishment::replace(std::size_t index, const model::DraftRequest& request) {
  const model::DraftRequest old = std::exchange(role_.setup[index].request, request);
  for (const Field& field : fields_of(request)) {
    const auto before = value_of(old, field);
    for (DraftSetup& later : std::span(role_.setup).subspan(index + 1)) {
      for (const Field& other : fields_of(later.request)) {
        const bool is_same =
            other.name() == field.name() ||
            (before && before->is_text() && value_of(later.request, other) == before &&
             value_of(request, field) != before);
        if (is_same) set_value(later.request, other, value_of(request, field));
      }
    }
  }
}

// A login's `username` is often the address.
std::optional<Mended> Establishment::sign_in_as_signed_up(std::size_t index,
                                                          const DraftAction& version) {
  for (const Field& field : fields_of(version.request)) {
    if (!mentions(field.name(), "user username email login name identifier")) continue;
    for (const auto& [name, value] : hints_for(index).earlier) {
      if (!mentions(name, "user username email login name")) continue;
      const DraftAction other = *with_constant(version, field, value);
      const auto answer = send(index, other.request);
      if (answer && answer->accepted) return Mended{other, *answer};
    }
  }
  return std::nullopt;
}

std::optional<Answer> Establishment::repair(std::size_t index, bool as_duplicate) {
  const Sender sender = [&](const DraftAction& version) {
    return ledger_.rig.has_budget() ? send(index, as_set_up(version)) : std::nullopt;
  };
  const DraftAction original{.name = "set-up", .request = role_.setup[index].request};
  const auto first = send(index, original.request);
  if (!first) return std::nullopt;
  Mended mended =
      (as_duplicate ? mend_duplicate : mend)({original, *first}, sender, hints_for(index));
  if (!mended.answer.accepted) mended = sign_in_as_signed_up(index, mended.action).value_or(mended);
  if (mended.answer.accepted) replace(index, as_set_up(mended.action));
  return mended.answer;
}

void Establishment::correct_captures(DraftSetup& step, const Answer& answer) const {
  for (auto& [name, expression] : step.capture) {
    if (!misses(expression, answer)) continue;
    const auto places = locate_field(answer, "user", name);
    expression = places.empty() ? "" : places.front();
    if (sounds_secret(name)) expression = locate_token(answer).value_or("");
  }
  std::erase_if(step.capture, [](const auto& field) { return field.second.empty(); });
  auto ids = locate_field(answer, "user", "id");
  if (ids.empty()) ids = locate_field(answer, role_.name, "id");
  const auto is_id = [](const std::string& place) { return squeezed(place).ends_with("id"); };
  if (!role_.shared && !captures(role_, "id") && !ids.empty() && is_id(ids.front())) {
    step.capture.emplace(step.capture.begin(), "id", ids.front());
  }
}

// The headers must find what they use; with a session cookie they may not be needed at all.
std::optional<std::string> Establishment::settle_credential(const std::vector<Answer>& answers) {
  static const Pattern actor_field(R"(\bactor\.([a-zA-Z]\w*))");
  const bool has_cookie = std::ranges::any_of(answers, sets_cookie);
  const auto capture_token = [&](const std::string& name) {
    for (std::size_t index = answers.size(); index-- > 0;) {
      if (fetches_csrf_token(role_.setup[index])) continue;
      const auto place = locate_token(answers[index]);
      if (place) role_.setup[index].capture.emplace_back(name, *place);
      if (place) return true;
    }
    return false;
  };
  const std::size_t headers = role_.headers.size();
  std::erase_if(role_.headers, [&](const auto& header) {
    return std::ranges::any_of(actor_field.all(header.second), [&](const std::string& name) {
      return !captures(role_, name) && !capture_token(name);
    });
  });
  if (!role_.headers.empty()) return std::nullopt;
  const auto captures_secret = [](const DraftSetup& step) {
    return std::ranges::any_of(step.capture,
                               [](const auto& field) { return sounds_secret(field.first); });
  };
  const bool may_take_token = !has_cookie && std::ranges::none_of(role_.setup, captures_secret);
  if (may_take_token && capture_token("token")) {
    role_.headers.emplace_back("Authorization", "Bearer {{ actor.token }}");
  } else if (!has_cookie && (headers > 0 || (may_take_token && !captures(role_, "id")))) {
    return "its set-up gives neither a token nor a cookie";
  }
  return std::nullopt;
}

std::string Establishment::describe(std::size_t index, const std::optional<Answer>& answer) const {
  const model::DraftRequest& request = role_.setup[index].request;
  if (!answer) return trouble_;
  return fmt::format("{} {} was refused: {}", request.method, request.target,
                     ledger_.quote(*answer));
}

std::optional<std::string> Establishment::run() {
  if (role_.setup.empty()) return std::nullopt;
  role_ = without_csrf(role_);
  fetch_csrf_token_first(ledger_, role_);
  // The page that gives a CSRF token also sets a cookie, which signs nobody in.
  const std::size_t first_own = fetches_csrf_token(role_.setup.front()) ? 1 : 0;
  std::vector<Answer> answers;
  for (std::size_t index = 0; index < role_.setup.size();) {
    const auto answer = repair(index, false);
    if (answer && answer->accepted) {
      correct_captures(role_.setup[index++], *answer);
      answers.push_back(*answer);
      continue;
    }
    // A login adds nothing where the sign-up has signed the actor in.
    const auto signs_in = [](const Answer& earlier) {
      return locate_token(earlier) || sets_cookie(earlier);
    };
    if (std::ranges::none_of(answers | std::views::drop(first_own), signs_in))
      return describe(index, answer);
    role_.setup.erase(role_.setup.begin() + static_cast<std::ptrdiff_t>(index));
  }
  if (auto fault = settle_credential(answers)) return fault;
  send_csrf_token(ledger_, role_, answers);

  const model::DraftApp app{.base_path = ledger_.draft.app.base_path};
  Run again = ledger_.rig.set_up(app, role_);
  if (again.stop && !again.answers.empty() && !again.answers.back().accepted) {
    repair(std::min(again.answers.size(), role_.setup.size()) - 1, true);
    again = ledger_.rig.set_up(app, role_);
  }
  return again.stop ? std::optional(ledger_.describe_trouble(again.stop->message)) : std::nullopt;
}

}  // namespace

bool captures(const DraftRole& role, const std::string& field) {
  return std::ranges::any_of(
      role.setup, [&](const DraftSetup& step) { return model::lookup(step.capture, field); });
}

model::DraftRequest as_set_up(DraftAction action) {
  static const Pattern step_token(R"(\bunique\.step\b)");
  for (const model::Param& param : action.params) {
    const std::string use = model::member_expression("params", param.name);
    const Value value = modest_value(param);
    change_templates(action.request, [&](std::string text) {
      if (text == template_of(use)) return literal_value(value);
      const std::string constant = model::literal_expression(value);
      return Value(
          Pattern("\\Q" + use + "\\E(\\W)").replace_all(std::move(text), constant + "\\1"));
    });
  }
  change_templates(action.request, [](const std::string& text) {
    return step_token.replace_all(text, "unique.actor");
  });
  return action.request;
}

std::optional<std::string> establish(Ledger& ledger, DraftRole& role) {
  return Establishment(ledger, role).run();
}

}  // namespace rook::mapper::trial
