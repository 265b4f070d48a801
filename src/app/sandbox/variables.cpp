#include "variables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "credentials.h"
#include "rook/app/sandbox.h"
#include "rook/support/secret_names.h"
#include "rook/support/splitting.h"
#include "rook/support/text.h"

namespace rook::app {
namespace {

constexpr std::string_view portable_names =
    "TZ TERM NO_COLOR CI PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONUTF8 "
    "SSL_CERT_FILE CURL_CA_BUNDLE REQUESTS_CA_BUNDLE NODE_EXTRA_CA_CERTS GIT_SSL_CAINFO "
    "NIX_SSL_CERT_FILE CARGO_HTTP_CAINFO RUSTUP_DIST_SERVER MVNW_REPOURL";
constexpr std::string_view proxy_names = "http_proxy https_proxy all_proxy no_proxy";
constexpr std::string_view package_manager_prefixes = "pip_ uv_ npm_config_ yarn_ corepack_";

constexpr std::string_view toolchain_names =
    "PATH LANG LANGUAGE LOCALE_ARCHIVE SSL_CERT_DIR LD_LIBRARY_PATH LIBRARY_PATH CPATH "
    "PKG_CONFIG_PATH CC CXX VIRTUAL_ENV CONDA_PREFIX PYTHONPATH PYTHONHOME PYENV_VERSION "
    "NODE_PATH GOROOT CGO_ENABLED JAVA_HOME M2_HOME MAVEN_HOME GRADLE_HOME RUSTUP_TOOLCHAIN "
    "RUSTUP_AUTO_INSTALL RBENV_VERSION GEM_PATH DOTNET_ROOT ASDF_DIR";
constexpr std::string_view option_lists =
    "JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS MAVEN_OPTS GRADLE_OPTS NODE_OPTIONS";

bool is_mirror_variable(const std::string& lower) {
  if (lower.starts_with("go")) return is_mirror_setting(lower);
  return std::ranges::any_of(split(package_manager_prefixes), [&](std::string_view prefix) {
    return lower.starts_with(prefix) && is_mirror_setting(lower.substr(prefix.size()));
  });
}

// A proxy may be written with no scheme, as user:password@host.
std::string proxy_without_credentials(const std::string& value) {
  const auto scheme = value.find("://");
  const auto start = scheme == std::string::npos ? 0 : scheme + std::string_view("://").size();
  const auto at = value.rfind('@');
  return at == std::string::npos ? value : value.substr(0, start) + value.substr(at + 1);
}

std::string options_without_credentials(const std::string& value) {
  auto options = split(value);
  std::erase_if(options, [](std::string_view option) {
    const auto name = option.substr(0, option.find('='));
    // In -Dtoken, the name proper starts after the D.
    return names_credential(name) || (name.starts_with("-D") && names_credential(name.substr(2)));
  });
  return without_url_credentials(fmt::format("{}", fmt::join(options, " ")));
}

bool selects_version(const std::string& name) {
  return (name.starts_with("ASDF_") || name.starts_with("MISE_")) && name.ends_with("_VERSION");
}

}  // namespace

Environment portable_variables(const Environment& user) {
  Environment kept;
  for (const auto& [name, value] : user) {
    const auto lower = lower_ascii(name);
    if (is_among(lower, proxy_names)) {
      kept[name] = proxy_without_credentials(value);
    } else if (is_among(name, portable_names) || is_mirror_variable(lower)) {
      kept[name] = without_url_credentials(value);
    }
  }
  return kept;
}

Environment toolchain_variables(const Environment& user) {
  Environment kept;
  for (const auto& [name, value] : user) {
    if (is_among(name, option_lists)) {
      kept[name] = options_without_credentials(value);
    } else if (is_among(name, toolchain_names) || name.starts_with("LC_") ||
               selects_version(name)) {
      kept[name] = value;
    }
  }
  return kept;
}

Environment without_credentials(Environment environment) {
  std::erase_if(environment, [](const auto& entry) {
    const std::string& name = entry.first;
    // CI services hand git its token in GIT_CONFIG_VALUE_n, which is no use without the others.
    return name.starts_with("ROOK_ENV_") || name.starts_with("GIT_CONFIG_VALUE_") ||
           name == "GIT_CONFIG_COUNT" || names_credential(name);
  });
  return environment;
}

}  // namespace rook::app
