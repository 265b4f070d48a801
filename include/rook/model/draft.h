#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rook/model/model.h"

// A model that is still being made: plain data that is easy to change, with templates and
// expressions as their source text. Nothing in it is trusted until it is written and loaded.
namespace rook::model {

struct DraftApp {
  std::string setup;
  std::string start;
  std::string stop;
  std::string ready;
  std::optional<int> start_timeout_s;
  std::string test;
  std::string image;
  Named<std::string> env;
  std::string openapi;
  std::string base_path;
  std::string reset;
  std::string comment;

  bool operator==(const DraftApp&) const = default;
};

// Every text in it is a template. It has at most one kind of body.
struct DraftRequest {
  std::string method;
  std::string target;
  Value::Map query;
  Named<std::string> headers;
  std::optional<Value> json;
  Value::Map form;
  Value::Map multipart;
  std::optional<std::string> body;
  std::string ok;
};

struct DraftSetup {
  DraftRequest request;
  Named<std::string> capture;
};

struct DraftRole {
  std::string name;
  int count = 1;
  bool shared = false;
  std::vector<DraftSetup> setup;
  Named<std::string> headers;
  std::string comment;
};

struct DraftRequirement {
  std::string name;
  std::string type;
  Requirement::Owner owner = Requirement::Owner::any;
  std::string where;
};

struct DraftCapture {
  std::string type;
  Named<std::string> fields;
};

struct DraftAction {
  std::string name;
  std::vector<std::string> roles;
  std::vector<DraftRequirement> requirements;
  std::vector<Param> params;
  DraftRequest request;
  std::vector<DraftCapture> captures;
  double weight = 1;
  bool parallel = true;
  bool idempotent = false;
  bool expect_refused = false;
  std::string comment;
};

struct DraftReader {
  std::string name;
  DraftRequest request;
  std::string role;
  std::string select;
  Named<std::string> fields;
  std::vector<std::string> ignore;
  std::string comment;
};

struct DraftRule {
  std::string id;
  std::string text;
  RuleKind kind = RuleKind::state;
  std::vector<std::string> scope;
  std::string when;
  std::string check;  // An expression, or a builtin's name.
  RuleStatus status = RuleStatus::proposed;
  std::vector<std::string> evidence;
  int settle_ms = 0;
  std::string comment;
};

struct Draft {
  std::string comment;  // At the top of the file.
  DraftApp app;
  std::vector<DraftRole> roles;
  std::vector<DraftAction> actions;
  std::vector<DraftReader> readers;
  std::vector<DraftRule> rules;
  std::vector<Scenario> scenarios;
  std::vector<std::string> faults;
};

// The text of a rook.yaml, laid out for review.
std::string write_model(const Draft& draft);
// Writes and loads it. Throws SourceError.
Model load_draft(const Draft& draft);

// The text of an existing model with the draft's parts added: the `app` keys, roles, actions,
// readers, rules, scenarios and faults that it lacks. An action that it has can only gain a
// `weight: 0`. Its comments and order are kept. Throws Error if its layout has no place for them.
std::string add_to_model(const SourceFile& existing, const Draft& additions);

// A template that stands for exactly this text, even if it holds `{{`.
std::string literal_template(const std::string& text);
// An expression for exactly this value.
std::string literal_expression(const Value& value);
// `base.name`, or `base['na-me']` where the name is no identifier.
std::string member_expression(const std::string& base, const std::string& name);
// Whether a type, role or required name may be called this.
bool is_usable_name(std::string_view name);

}  // namespace rook::model
