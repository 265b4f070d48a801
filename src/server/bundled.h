#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// What the binary carries for the server: the web app, and the examples.
namespace rook::server {

// Takes "openapi.json" or "web/NAME".
std::optional<std::string_view> find_served_file(std::string_view name);

struct Example {
  const char* name;
  const char* title;
  const char* description;
  const char* language;
  const char* needs;
  // The patch stands in for an agent's, and mends this rule.
  const char* patch;
  const char* patched_rule;
};

std::span<const Example> bundled_examples();
// Throws a Refusal.
const Example& find_example(const std::string& name);
// Throws Error.
void unpack(const Example& example, const std::filesystem::path& folder);
std::string_view prepared_patch(const Example& example);

}  // namespace rook::server
