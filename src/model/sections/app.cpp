#include <fmt/format.h>

#include "rook/support/text.h"
#include "sections/code.h"
#include "sections/naming.h"
#include "sections/request.h"
#include "sections/sections.h"
#include "sections/values.h"

namespace rook::model {
namespace {

constexpr Place in_app{.kind = Place::Kind::app};

expr::Template read_command(Context& context, const Node* node) {
  return read_template(context, node, in_app).value_or(expr::Template());
}

// Leaves out any of `trailing` at its end.
expr::Template read_one_line(Context& context, const Node* node, const Place& place = in_app,
                             const char* trailing = "") {
  if (node == nullptr) return {};
  if (has_control_character(node->text)) {
    context.report(*node, "this value holds a line break or a control character",
                   "write it on one line");
    return {};
  }
  const auto end = node->text.find_last_not_of(trailing) + 1;  // Wraps to 0 if that is all.
  return read_template(context, node, place, 0, end).value_or(expr::Template());
}

// What a template gives is checked when it is filled in.
void check_is_path(Context& context, const Node* node) {
  if (node == nullptr || !node->has_text() || node->text.empty()) return;
  if (node->text.starts_with('/') || node->text.starts_with("{{")) return;
  context.report_kind(*node, "a path", "start it with '/', and leave out any method or host");
}

Named<expr::Template> read_env(Context& context, const Node* node) {
  Named<expr::Template> env;
  for (const auto& entry : entries_of(context, node, "{DEBUG: 1}")) {
    const auto& name = entry.name();
    if (name.empty() || name.find('=') != std::string::npos || has_control_character(name)) {
      context.report(*entry.key, fmt::format("'{}' is not a valid variable name", name),
                     "write 'NAME: value'");
    }
    env.emplace_back(name, read_command(context, entry.value.get()));
  }
  return env;
}

void read_reset(Context& context, const Entry& entry, App& app) {
  const auto& node = *entry.value;
  if (node.text == "restart") {
    app.reset_by_restart = true;
  } else if (node.text.find(' ') == std::string::npos) {
    context.report_kind(node, "'restart' or a request", "for example: POST /test/reset");
  } else {
    app.reset_request = read_request_line(context, entry, {.kind = Place::Kind::reset});
  }
}

}  // namespace

void read_app(Context& context, const Node* node) {
  if (node == nullptr) return;
  const Fields fields(context, *node, *node,
                      {"setup", "start", "stop", "ready", "start_timeout_s", "test", "image", "env",
                       "openapi", "base_path", "reset"});
  auto& app = context.model.app;
  app.setup = read_command(context, fields.find("setup"));
  app.start = read_command(context, fields.find("start"));
  app.stop = read_command(context, fields.find("stop"));
  app.test = read_command(context, fields.find("test"));
  check_is_path(context, fields.find("ready"));
  app.ready = read_one_line(context, fields.find("ready"));
  app.start_timeout_s = read_int(context, fields.find("start_timeout_s"), 1, max_seconds)
                            .value_or(app.start_timeout_s);
  app.image = read_one_line(context, fields.find("image"));
  app.env = read_env(context, fields.find("env"));
  app.openapi = read_one_line(context, fields.find("openapi"));
  check_is_path(context, fields.find("base_path"));
  app.base_path =
      read_one_line(context, fields.find("base_path"), {.kind = Place::Kind::base_path}, "/");
  if (fields.find("reset") != nullptr) read_reset(context, *fields.entry("reset"), app);
}

}  // namespace rook::model
