#include "infer/traffic/tally.h"

#include <algorithm>

namespace rook::lawmaker::infer {
namespace {

const Value* value_at(const Value* value, const std::vector<std::string>& path) {
  for (std::size_t depth = 1; value != nullptr && depth < path.size(); ++depth) {
    value = value->find(path[depth]);
  }
  return value;
}

class Counter {
 public:
  explicit Counter(const model::DraftRule& rule)
      : rule_(rule),
        when_(expr::Expression::parse(rule.when.empty() ? "true" : rule.when)),
        check_(expr::Expression::parse(rule.check)) {
    references_ = check_.references();
    references_.insert(references_.end(), when_.references().begin(), when_.references().end());
    looks_back_ = uses("before");
  }

  Tally count(const std::vector<Moment>& moments) {
    for (const Moment& moment : moments) {
      if (moment.recording == broken_in_) continue;
      expr::Scope scope;
      scope.bind("all", moment.all);
      scope.bind("state", moment.step().state);
      scope.bind("history", moment.history);
      if (rule_.kind == model::RuleKind::step) {
        count_step(moment, scope);
      } else if (rule_.scope.front() == "global") {
        judge(moment, scope, moment.all != moment.all_before);
      } else {
        count_entities(moment, scope);
      }
    }
    return tally_;
  }

 private:
  bool uses(std::string_view name) const {
    return std::ranges::any_of(
        references_, [&](const expr::Reference& reference) { return reference.path[0] == name; });
  }

  bool has_news(const Value* before, const Value& after) const {
    if (before == nullptr) return true;
    return std::ranges::any_of(references_, [&](const expr::Reference& reference) {
      if (reference.path[0] != rule_.scope.front()) return false;
      const Value* then = value_at(before, reference.path);
      const Value* now = value_at(&after, reference.path);
      return then != nullptr && now != nullptr ? *then != *now : then != now;
    });
  }

  void count_entities(const Moment& moment, expr::Scope& scope) {
    for (const engine::Entity& entity : moment.step().entities) {
      if (entity.type != rule_.scope.front() || entity.gone) continue;
      scope.bind(entity.type, entity.value);
      const Value* before = moment.before(entity.name);
      judge(moment, scope, has_news(before, entity.value), before == nullptr);
    }
  }

  void count_step(const Moment& moment, expr::Scope& scope) {
    if (moment.kind() != model::Step::Kind::single || (looks_back_ && moment.lacks_before)) return;
    const model::Call& call = moment.calls().front();
    if (std::ranges::count(rule_.scope, call.action) == 0) return;

    Value::Map before{{"all", moment.all_before}};
    const auto bind = [&](std::string_view name, const std::string& entity) {
      const Value* now = moment.after(entity);
      const Value* then = moment.before(entity);
      scope.bind(name, now != nullptr ? *now : Value());
      if (now != nullptr) before.emplace_back(name, then != nullptr ? *then : *now);
    };
    for (const auto& [type, entity] : call.captures) {
      bind(type, entity);
    }
    for (const auto& [name, entity] : call.refs) {
      bind(name, entity);
    }
    bind("actor", call.actor.value_or(""));
    scope.bind("before", std::move(before));
    scope.bind("action", call.action);
    scope.bind("params", call.params);
    scope.bind("response", moment.step().responses.front());
    judge(moment, scope, true);
  }

  void judge(const Moment& moment, const expr::Scope& scope, bool is_test,
             bool is_first_sight = false) {
    if (moment.recording == broken_in_ || !when_.test(scope)) return;
    const bool held = check_.test(scope);
    ++tally_.checks;
    if (moment.is_ordinary() && (is_test || !held)) ++tally_.ordinary_tests;
    if (held && is_test && !is_first_sight) ++tally_.changes_withstood;
    if (held) return;
    if (is_first_sight) ++tally_.breaks_at_first_sight;
    broken_in_ = moment.recording;
    ++tally_.breaks;
    if (moment.is_ordinary()) ++tally_.ordinary_breaks;
    if (tally_.soonest_break == nullptr || moment.index < tally_.soonest_break->index) {
      tally_.soonest_break = &moment;
    }
  }

  const model::DraftRule& rule_;
  expr::Expression when_;
  expr::Expression check_;
  std::vector<expr::Reference> references_;
  bool looks_back_ = false;
  const search::Recording* broken_in_ = nullptr;
  Tally tally_;
};

}  // namespace

double Tally::share_broken() const {
  if (ordinary_tests == 0) return 0;
  return static_cast<double>(ordinary_breaks) / static_cast<double>(ordinary_tests);
}

Tally tally_of(const model::DraftRule& rule, const std::vector<Moment>& moments) {
  try {
    return Counter(rule).count(moments);
  } catch (const Error&) {
    return {.evaluable = false};
  }
}

}  // namespace rook::lawmaker::infer
