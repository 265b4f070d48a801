#include "git_program.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <sstream>

#include "github/site.h"
#include "rook/support/text.h"

namespace rook::ship {
namespace {

constexpr std::chrono::minutes timeout{30};
constexpr int not_installed = 127;
constexpr std::size_t max_quoted_lines = 8;
constexpr std::size_t max_quoted_characters = 300;

// The shell's own printf puts the token in no argument list. Git asks a helper only for the
// address that it is configured for, also after a redirect.
constexpr const char* token_helper =
    R"(!f() { [ "$1" != get ] || printf 'username=x-access-token\npassword=%s\n' "$ROOK_GIT_TOKEN"; }; f)";

// These would point git at another repository, or copy a secret to a log.
bool is_withheld(const std::string& name) {
  static constexpr std::array starts{
      "GIT_DIR",        "GIT_WORK_TREE", "GIT_INDEX_FILE",   "GIT_OBJECT_", "GIT_ALTERNATE_",
      "GIT_COMMON_DIR", "GIT_NAMESPACE", "GIT_SHALLOW_FILE", "GIT_TRACE",   "GIT_CURL_VERBOSE",
      "GIT_DEFAULT_",   "GITHUB_TOKEN",  "GH_TOKEN"};
  return std::ranges::any_of(starts, [&](const char* start) { return name.starts_with(start); });
}

std::string quote_output(const std::string& output) {
  std::vector<std::string> lines;
  std::istringstream stream(to_valid_utf8(output));
  for (std::string line; std::getline(stream, line);) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (line.empty() || line == "remote:" || line.starts_with("hint:")) continue;
    lines.push_back("git: " + shorten(printable(line), max_quoted_characters));
  }
  if (lines.size() > max_quoted_lines) lines.erase(lines.begin(), lines.end() - max_quoted_lines);
  return fmt::format("{}", fmt::join(lines, "\n"));
}

std::string advice_for(const std::string& output) {
  const auto says = [&](const char* words) { return output.find(words) != std::string::npos; };
  if (says("could not read Username") || says("Authentication failed")) {
    return "\nIt does not exist, or needs credentials: for GitHub, set GITHUB_TOKEN or GH_TOKEN.";
  }
  if (says("Host key verification failed") || says("Permission denied (publickey")) {
    return "\nssh cannot ask questions here: connect once yourself, and add your key to ssh-agent.";
  }
  if (says("returned error: 403")) return "\nTo push, a token needs `contents: write`.";
  return {};
}

}  // namespace

GitProgram::GitProgram(std::filesystem::path folder)
    : folder_(std::move(folder)), environment_(current_environment()) {
  std::erase_if(environment_, [](const auto& variable) { return is_withheld(variable.first); });
  environment_["LC_ALL"] = "C";
  environment_["GIT_TERMINAL_PROMPT"] = "0";
  environment_["GIT_LITERAL_PATHSPECS"] = "1";
  // Any other protocol names a program to run.
  environment_["GIT_ALLOW_PROTOCOL"] = "https:http:ssh:git:file";
  configure("core.hooksPath", "/dev/null");
  configure("core.fsmonitor", "false");
  configure("maintenance.auto", "false");
  configure("gc.auto", "0");
  configure("http.lowSpeedLimit", "1");
  configure("http.lowSpeedTime", "120");
  offer_token();
}

void GitProgram::offer_token() {
  const std::string token = github::token();
  secrets_.add(token);
  if (token.empty() || !github::is_private_channel(github::server_url())) return;
  environment_["ROOK_GIT_TOKEN"] = token;
  const std::string helper = fmt::format("credential.{}.helper", github::server_url());
  // The empty value drops the user's own helpers, which would save the token.
  configure(helper, "");
  configure(helper, token_helper);
}

void GitProgram::configure(const std::string& name, const std::string& value) {
  std::string& count = environment_["GIT_CONFIG_COUNT"];
  const long number = std::strtol(count.c_str(), nullptr, 10);
  environment_[fmt::format("GIT_CONFIG_KEY_{}", number)] = name;
  environment_[fmt::format("GIT_CONFIG_VALUE_{}", number)] = value;
  count = std::to_string(number + 1);
}

CommandResult GitProgram::attempt(const Words& words) const {
  std::string script = "exec git";
  for (const std::string& word : words)
    script += ' ' + shell_quote(word);
  CommandResult result = run_command({script, folder_, environment_}, timeout);
  result.output = secrets_.redact(result.output);
  return result;
}

std::string GitProgram::run(const Words& words, const std::string& action) const {
  CommandResult result = attempt(words);
  if (result.exit_code == 0) return std::move(result.output);
  if (result.exit_code == not_installed) {
    throw Error(fmt::format("cannot {}: git is not installed", action),
                "Install git 2.31 or later.");
  }
  throw Error(fmt::format("cannot {}{}", action, result.exit_code ? "" : ": git ran out of time"),
              quote_output(result.output) + advice_for(result.output));
}

std::map<std::string, std::string> read_branches(const std::string& listing) {
  constexpr std::string_view between = "\trefs/heads/";
  std::map<std::string, std::string> branches;
  std::istringstream lines(listing);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t end = line.find(between);
    if (end != std::string::npos) branches[line.substr(end + between.size())] = line.substr(0, end);
  }
  return branches;
}

}  // namespace rook::ship
