#include "origin.h"

#include <fmt/format.h>

#include <algorithm>

#include "github/site.h"
#include "rook/ship/ship.h"

namespace rook::ship {
namespace {

using Settings = std::vector<git::Setting>;

// The "origin" of "remote.origin.url".
std::optional<std::string> between(const std::string& name, std::string_view start,
                                   std::string_view end) {
  const std::size_t outer = start.size() + end.size();
  if (name.size() <= outer || !name.starts_with(start) || !name.ends_with(end)) return std::nullopt;
  return name.substr(start.size(), name.size() - outer);
}

// By url.BASE.insteadOf or url.BASE.pushInsteadOf, of which the longest match counts.
std::optional<std::string> rewritten(const std::string& url, const Settings& settings,
                                     std::string_view rule) {
  std::optional<std::string> result;
  std::size_t longest = 0;
  for (const git::Setting& setting : settings) {
    const auto base = between(setting.name, "url.", rule);
    if (!base || setting.value.size() <= longest || !url.starts_with(setting.value)) continue;
    longest = setting.value.size();
    result = *base + url.substr(longest);
  }
  return result;
}

std::string first_value(const Settings& settings, const std::string& name) {
  const auto found = std::ranges::find(settings, name, &git::Setting::name);
  return found != settings.end() ? found->value : "";
}

std::optional<Origin> describe(const std::string& remote, const Settings& settings) {
  const auto expanded = [&](const std::string& url) {
    return rewritten(url, settings, ".insteadof").value_or(url);
  };
  const std::string url = first_value(settings, fmt::format("remote.{}.url", remote));
  auto name = github::name_in(url);
  if (!name) name = github::name_in(expanded(url));
  if (!name) return std::nullopt;

  const std::string push_url = first_value(settings, fmt::format("remote.{}.pushurl", remote));
  Origin origin{remote, *name,
                push_url.empty()
                    ? rewritten(url, settings, ".pushinsteadof").value_or(expanded(url))
                    : expanded(push_url)};
  // The pull request is opened where its branch is.
  origin.github_name = github::name_in(push_url).value_or(*name);
  return origin;
}

}  // namespace

std::optional<Origin> find_origin(const git::Checkout& checkout) {
  const Settings settings = checkout.settings();
  std::vector<std::string> remotes{
      checkout.setting(fmt::format("branch.{}.remote", checkout.current_branch())), "origin"};
  for (const git::Setting& setting : settings) {
    if (const auto remote = between(setting.name, "remote.", ".url")) remotes.push_back(*remote);
  }
  for (const std::string& remote : remotes) {
    if (auto origin = describe(remote, settings)) return origin;
  }
  return std::nullopt;
}

std::optional<std::string> github_name(const git::Checkout& checkout) {
  const auto origin = find_origin(checkout);
  return origin ? std::optional(origin->github_name) : std::nullopt;
}

}  // namespace rook::ship
