#pragma once

#include <optional>
#include <string>

#include "guard/sandboxed_copy.h"
#include "rook/regression/regression.h"
#include "site.h"

namespace rook::pipeline {

// The bundled Python program that serves a module's functions on loopback, in the sandbox.
class Adapter {
 public:
  // `module` is a path in the repo, or a dotted name. Throws Error if it cannot be imported.
  Adapter(Site& site, const std::string& module, const Listener& listener);

  engine::Target& target() { return *target_; }
  // One of the questions that adapter/server.py answers. Throws Error.
  Value ask(const std::string& path, const Value& question);

  void add_test(const regression::File& test) const;
  regression::Trial try_test(const std::string& name) const;

 private:
  SandboxedCopy copy_;
  std::optional<engine::Target> target_;
};

}  // namespace rook::pipeline
