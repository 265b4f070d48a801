#include "rook/engine/context.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "rook/support/secret_names.h"
#include "rook/support/text.h"
#include "rook/value/json.h"

namespace rook::engine {
namespace {

constexpr std::string_view prefix = "ROOK_ENV_";

}  // namespace

Context::Context(const model::Model& model, const Environment& variables, bool starts_app)
    : model_(model) {
  Value::Map env;
  for (const auto& [name, value] : variables) {
    if (name.starts_with(prefix)) env.emplace_back(name.substr(prefix.size()), value);
  }
  env_ = std::move(env);

  std::vector<Diagnostic> missing;
  std::set<std::string> reported;
  for (const auto& use : model.env_uses) {
    if (const Value* value = env_.find(use.name)) {
      if (use.in_request || sounds_secret(use.name)) add_secret(*value);
    } else if (!use.optional && (use.in_request || starts_app) &&
               reported.insert(use.name).second) {
      missing.push_back({use.position, fmt::format("{}{} is not set", prefix, use.name),
                         fmt::format("export {}{}=..., or test for it with has(env.{})", prefix,
                                     use.name, use.name)});
    }
  }
  if (!missing.empty()) throw SourceError(model.source, std::move(missing));
  base_path_ = render_path(model.app.base_path);
  base_path_.erase(base_path_.find_last_not_of('/') + 1);
}

std::string Context::render(const expr::Template& setting) const {
  expr::Scope scope;
  scope.bind("env", env_);
  try {
    return setting.render(scope);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: under `app`, \"{}\": {}", model_.source.name, setting.source(),
                            secrets.redact(error.what())),
                secrets.redact(error.hint()));
  }
}

std::string Context::render_path(const expr::Template& setting) const {
  std::string path = render(setting);
  const bool has_control = std::ranges::any_of(path, [](unsigned char byte) { return byte < ' '; });
  if (path.empty() || (path.starts_with('/') && !has_control)) return path;
  throw Error(
      fmt::format("{}: under `app`, \"{}\" gives no path", model_.source.name, setting.source()),
      "It must start with '/', and be on one line.");
}

std::string Context::ready_path() const {
  const std::string path = render_path(model_.app.ready);
  return base_path_ + (path.empty() ? "/" : path);
}

void Context::add_secret(const Value& secret) {
  if (secret.is_map()) {
    for (const auto& field : secret.as_map()) {
      add_secret(field.second);
    }
    return;
  }
  if (secret.is_list()) {
    for (const Value& item : secret.as_list()) {
      add_secret(item);
    }
    return;
  }
  secrets.add(to_plain_text(secret));
}

std::vector<std::string> Context::skipped_fields(model::Builtin builtin) const {
  std::vector<std::string> fields = unstable.list_for(builtin);
  for (std::string& field : fields) {
    field = secrets.redact(field);
  }
  return fields;
}

}  // namespace rook::engine
