#include "credentials.h"

#include <fmt/format.h>

#include <algorithm>

#include "rook/support/splitting.h"
#include "rook/support/text.h"

namespace rook::app {
namespace {

constexpr std::string_view mirror_keys =
    // pip and uv
    "index-url extra-index-url index default-index no-index find-links trusted-host insecure-host "
    "cert proxy timeout default-timeout retries disable-pip-version-check break-system-packages "
    "native-tls offline url default "
    // npm, Yarn and Corepack
    "registry npm-registry npm-registry-server http-proxy https-proxy noproxy cafile strict-ssl "
    "nodedir audit fund update-notifier legacy-peer-deps enable-download-prompt enable-auto-pin "
    // Go
    "goproxy gonoproxy goprivate gosumdb gonosumdb goinsecure goflags gotoolchain "
    // Cargo
    "replace-with cainfo "
    // Gradle
    "proxyhost proxyport nonproxyhosts";

// Of "@shop:registry = ..." and "systemProp.https.proxyHost=...", the last part.
std::string_view key_of(std::string_view line) {
  const auto names = split(line.substr(0, line.find('=')), " \t:.");
  return names.empty() ? std::string_view() : names.back();
}

void erase_between(std::string& text, std::string_view opener, std::string_view closer) {
  for (auto start = text.find(opener); start != std::string::npos;
       start = text.find(opener, start)) {
    const auto end = text.find(closer, start);
    text.erase(start, end == std::string::npos ? end : end + closer.size() - start);
  }
}

}  // namespace

std::string without_url_credentials(std::string_view text) {
  constexpr std::string_view marker = "://";
  std::string clean;
  for (auto start = text.find(marker); start != std::string_view::npos; start = text.find(marker)) {
    clean += text.substr(0, start + marker.size());
    text.remove_prefix(start + marker.size());
    const auto authority = text.substr(0, text.find_first_of("/ \t\r\n"));
    text.remove_prefix(authority.rfind('@') + 1);  // Wraps to 0 if there is none.
    const auto url = text.substr(0, text.find_first_of(" \t\r\n\"',|<"));
    clean += url.substr(0, url.find('?'));
    text.remove_prefix(url.size());
  }
  return clean.append(text);
}

bool is_mirror_setting(std::string_view key) {
  std::string normal = lower_ascii(std::string(key));
  std::ranges::replace(normal, '_', '-');
  return is_among(normal, mirror_keys);
}

std::string mirror_settings_of(std::string_view text) {
  std::string kept;
  bool is_in_tools = false;
  bool keeps_line = false;
  for (const std::string_view line : split(text, "\r\n")) {
    const auto words = split(line);
    if (words.empty() || words[0].starts_with('#') || words[0].starts_with(';')) continue;
    // Any other line continues the value before it.
    if (line.starts_with('[')) {
      is_in_tools = words[0] == "[tools]";
      keeps_line = true;
    } else if (line.find('=') < line.find("://")) {
      keeps_line = is_in_tools || is_mirror_setting(key_of(line));
    } else if (line.find_first_of(" \t]") != 0) {
      keeps_line = false;
    }
    if (keeps_line) kept += without_url_credentials(line) + "\n";
  }
  return kept;
}

std::string maven_mirror_settings_of(std::string_view text) {
  std::string kept(text);
  erase_between(kept, "<!--", "-->");
  for (const auto name : split("servers username password properties localRepository")) {
    erase_between(kept, fmt::format("<{}/", name), ">");
    erase_between(kept, fmt::format("<{} /", name), ">");
    erase_between(kept, fmt::format("<{}", name), fmt::format("</{}>", name));
  }
  return without_url_credentials(kept);
}

}  // namespace rook::app
