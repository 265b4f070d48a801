#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

#include "rook/engine/unstable_fields.h"
#include "rook/model/model.h"
#include "rook/support/process.h"
#include "rook/support/secrets.h"

namespace rook::engine {

// What every execution of one command shares, on whatever thread and instance it runs.
class Context {
 public:
  // Takes `env` from the ROOK_ENV_ variables, and throws SourceError for each that the model needs
  // and lacks. Those under `app` are needed only if rook starts the app.
  Context(const model::Model& model, const Environment& variables, bool starts_app);

  const model::Model& model() const { return model_; }
  const Value& env() const { return env_; }
  std::chrono::milliseconds timeout() const {
    return std::chrono::milliseconds(model_.search.timeout_ms);
  }

  // A setting under `app`, with `env` filled in. Throws Error.
  std::string render(const expr::Template& setting) const;
  // Empty, or with a leading and no trailing slash.
  const std::string& base_path() const { return base_path_; }
  // With the base path. Throws Error.
  std::string ready_path() const;

  // Remembers every text and number in the value, as it is and as a URL or JSON would spell it.
  void add_secret(const Value& secret);
  // The unstable fields that it leaves out. A map's key may be a secret, so they are redacted.
  std::vector<std::string> skipped_fields(model::Builtin builtin) const;

  Secrets secrets;
  UnstableFields unstable;
  std::atomic<std::uint64_t> requests = 0;

 private:
  std::string render_path(const expr::Template& setting) const;

  const model::Model& model_;
  Value env_;
  std::string base_path_;
};

}  // namespace rook::engine
