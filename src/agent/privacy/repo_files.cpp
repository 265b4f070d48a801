#include "privacy/repo_files.h"

#include <re2/re2.h>

#include <algorithm>

#include "rook/git/files.h"
#include "rook/support/encoding.h"
#include "rook/support/files.h"
#include "rook/support/paths.h"
#include "rook/support/text.h"

namespace rook::agent {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_file_bytes = 2 << 20;

bool is_source_code(const std::string& name) {
  static const RE2 extension(R"(\.(py|[cm]?[jt]sx?|go|java|kt|scala|rb|php|rs|cs|exs?|c|cc|cpp|h|)"
                             R"(hpp|swift|dart|vue|svelte|html?|graphql|proto|prisma)$)");
  return RE2::PartialMatch(name, extension);
}

bool is_private(const std::string& name) {
  static const RE2 always(
      R"((?i)(^|/)(\.env[^/]*|[^/]*\.env(\.(local|dev|prod|test|stag)\w*)?|\.dev\.vars|)"
      R"(\.(ssh|aws|azure|gnupg|kube|docker|secrets?)|[._]netrc|\.(npm|pypi|yarn)rc(\.yml)?|)"
      R"(\.(pgpass|htpasswd|git-credentials|my\.cnf)|id_(rsa|dsa|ecdsa|ed25519)[^/]*|kubeconfig|)"
      R"([^/]*\.(pem|key|p8|p12|pfx|jks|keystore|ppk|gpg|asc|kdbx|ovpn|tfvars|tfstate[^/]*))(/|$))");
  // `credentials.py` is likely a route, and `credentials.json` is not.
  static const RE2 unless_code(
      R"((?i)(^|[/._-])(secrets?|credentials?|service[_-]?account|(api|private)[_-]?keys?)([/._-]|$))");
  return RE2::PartialMatch(name, always) ||
         (!is_source_code(name) && RE2::PartialMatch(name, unless_code));
}

// Any other name could forge a line of the prompt.
bool is_plain_name(const std::string& name) {
  return !find_invalid_utf8(name) &&
         std::ranges::none_of(name, [](unsigned char byte) { return byte < ' '; });
}

}  // namespace

RepoFiles::RepoFiles(const fs::path& repo, const std::vector<fs::path>& own_folders,
                     const Masker& masker, FileView view)
    : repo_(real_path(repo)), masker_(masker), view_(std::move(view)) {
  for (const fs::path& file : git::list_files(repo_)) {
    if (is_plain_name(file) && !is_private(file)) names_.insert(file);
  }
  for (const fs::path& folder : own_folders) {
    const std::string prefix = fs::path(name_of(real_path(folder))) / "";
    std::erase_if(names_, [&](const std::string& name) {
      return !prefix.empty() && name.starts_with(prefix);
    });
  }
}

std::string RepoFiles::name_of(const fs::path& path) const {
  return path.is_absolute() ? real_path(path).lexically_relative(repo_) : path.lexically_normal();
}

std::optional<std::string> RepoFiles::read_from_disk(const std::string& name) const {
  const fs::path path = repo_ / name;
  std::error_code ignored;
  // It may have become a link since it was listed.
  if (real_path(path) != path || !fs::is_regular_file(path, ignored)) return std::nullopt;
  try {
    return read_file(path, max_file_bytes);
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<std::string> RepoFiles::read(const std::string& name) const {
  if (!names_.contains(name)) return std::nullopt;
  const auto bytes = view_ ? view_(name) : read_from_disk(name);
  if (!bytes || bytes->size() > max_file_bytes) return std::nullopt;
  const std::string text = to_utf8(*bytes);
  if (text.find('\0') != std::string::npos) return std::nullopt;
  return masker_.mask(text, is_source_code(name) ? TextKind::code : TextKind::settings);
}

}  // namespace rook::agent
