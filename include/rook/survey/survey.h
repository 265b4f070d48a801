#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rook/agent/agent.h"
#include "rook/support/error.h"

// The Scout: what can be told of a repo by reading it.
namespace rook::survey {

struct Route {
  std::string method;  // Upper case.
  std::string path;    // With `{name}` for parameters, and with its router's prefix where known.
  std::string file;
  int first_line = 0;  // Of its handler.
  int last_line = 0;
};

// Every name is relative to the repo. No ignored file and no .env is in it.
struct Survey {
  std::filesystem::path repo;
  std::string language;
  std::string framework;
  std::string entry_point;
  std::vector<std::string> description_files;
  std::vector<std::string> served_descriptions;  // Paths at which the app may serve one.
  std::vector<Route> routes;
  // The app's own code, those with routes and business logic first; its tests; and its READMEs,
  // seed data and compose files. All within a size budget.
  std::vector<SourceFile> sources;
  std::vector<SourceFile> tests;
  std::vector<SourceFile> notes;
  // How it is built and configured: package.json, Procfile, .env.example and the like.
  std::vector<SourceFile> manifests;
  std::vector<std::string> names;  // Of all its files, read or not; sorted.

  bool has_file(std::string_view name) const;
  const SourceFile* find_file(std::string_view name) const;
  // Takes a path with `{id}` or `{{ order.id }}` in any segment.
  const Route* find_route(std::string_view method, std::string_view path) const;
};

// Runs nothing. The agent may be null.
Survey scout(const std::filesystem::path& repo, agent::Agent* agent);

}  // namespace rook::survey
