#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rook/expr/expression.h"
#include "rook/support/error.h"

namespace rook::model {

enum class RuleKind : std::uint8_t { state, step, builtin };
enum class RuleStatus : std::uint8_t { approved, proposed, rejected };
enum class Builtin : std::uint8_t {
  no_server_error,
  refused_changes_nothing,
  serializable,
  durable
};

std::string_view to_string(RuleKind kind);
std::string_view to_string(RuleStatus status);
std::string_view to_string(Builtin builtin);
std::optional<RuleKind> parse_rule_kind(std::string_view name);
std::optional<Builtin> parse_builtin(std::string_view name);

// After an action's name, it makes the id of the rule that `expect: refused` adds.
inline constexpr std::string_view refusal_suffix = "-is-refused";

struct Rule {
  std::string id;
  std::string text;
  RuleKind kind = RuleKind::state;
  // As written: one type, or "global"; or else action names, or "any".
  std::vector<std::string> scope;
  std::optional<expr::Expression> when;
  std::optional<expr::Expression> check;  // Set unless it is a builtin.
  std::optional<Builtin> builtin;
  RuleStatus status = RuleStatus::approved;
  std::vector<std::string> evidence;
  int settle_ms = 0;
  Position position;

  bool is_global() const;
  bool covers_any_action() const;
  bool covers(std::string_view action) const;
  // The check as written: an expression, or a builtin's name.
  std::string check_source() const;
  // Those of `when` and `check`.
  std::vector<expr::Reference> references() const;
};

}  // namespace rook::model
