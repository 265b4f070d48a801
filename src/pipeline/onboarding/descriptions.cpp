#include "onboarding/descriptions.h"

#include <fmt/format.h>

#include <set>

#include "rook/support/encoding.h"
#include "rook/support/paths.h"
#include "rook/support/text.h"

namespace rook::pipeline {
namespace {

std::optional<openapi::Description> read_served(const std::string& path, engine::Target& target) {
  const http::Response response = fetch(target, path);
  const std::string text = to_utf8(response.body);
  // Many apps answer every unknown path with a page.
  const bool looks_like_one = text.find("paths") != std::string::npos && !text.starts_with('<');
  if (response.status != 200 || !looks_like_one) return std::nullopt;
  return openapi::parse_description({path, text});
}

openapi::Description read_in_repo(const std::string& name, const std::filesystem::path& repo) {
  if (!leads_into(repo / name, repo)) throw Error("it is outside the repo");
  return openapi::read_description(repo / name, repo);
}

}  // namespace

http::Response fetch(engine::Target& target, const std::string& path) {
  constexpr std::chrono::seconds patience(20);
  const http::Request request{.method = "GET", .target = http::encode_unsafe(path)};
  return target.instance().connect()->send(request, patience);
}

std::optional<openapi::Description> find_description(const std::vector<std::string>& places,
                                                     const std::filesystem::path& repo,
                                                     engine::Target* target,
                                                     const Listener& listener) {
  std::set<std::string> tried{""};
  for (const std::string& place : places) {
    const bool is_served = place.starts_with('/');
    if (!tried.insert(place).second || (is_served && target == nullptr)) continue;
    try {
      auto description = is_served ? read_served(place, *target) : read_in_repo(place, repo);
      if (!description) continue;
      tell_warnings(*description, listener);
      if (description->operations.empty()) throw Error("it describes no operation");
      description->source = place;
      return description;
    } catch (const Error& error) {
      listener(
          Notice{fmt::format("going on without the API description {}: {}", place, error.what())});
    }
  }
  return std::nullopt;
}

void tell_warnings(const openapi::Description& description, const Listener& listener) {
  constexpr std::size_t most_told = 10;
  const auto& warnings = description.warnings;
  for (std::size_t at = 0; at < std::min(warnings.size(), most_told); ++at) {
    listener(Notice{warnings[at]});
  }
  if (warnings.size() <= most_told) return;
  listener(Notice{fmt::format("the description has {} more such faults",
                              with_thousands(warnings.size() - most_told))});
}

}  // namespace rook::pipeline
