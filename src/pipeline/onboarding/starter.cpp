#include "onboarding/starter.h"

#include <fmt/format.h>

#include "rook/support/hash.h"

namespace rook::pipeline {

model::Draft bare_model(const model::DraftApp& app) {
  const std::string path = model::literal_template(app.ready.empty() ? "/" : app.ready);
  return {.app = app, .actions = {{.name = "check_ready", .request = {"GET", path}}}};
}

void set_app(model::Draft& draft, model::DraftApp app) {
  app.base_path = draft.app.base_path;
  if (!app.base_path.empty() && !app.ready.empty()) {
    // Any answer below 500 means ready, so a path outside the prefix can simply be left out.
    const bool is_under = app.ready.starts_with(app.base_path + "/");
    app.ready = is_under ? app.ready.substr(app.base_path.size()) : "";
  }
  draft.app = std::move(app);
}

std::string seal(const std::string& text) {
  constexpr std::size_t digits = 8;
  const std::string hash = sha256(text);
  return fmt::format(
      "# Untried ({}): `rook run` repairs this file, or only adds to it once it is "
      "edited.\n{}",
      hash.substr(hash.size() - digits), text);
}

bool is_sealed(const std::string& text) {
  return text == seal(text.substr(text.find('\n') + 1));
}

}  // namespace rook::pipeline
