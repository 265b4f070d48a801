#include "client/credentials.h"

#include <fmt/format.h>

#include "rook/support/files.h"
#include "rook/value/json.h"
#include "wire/fields.h"

namespace rook::server {
namespace {

namespace fs = std::filesystem;

constexpr int file_version = 1;
constexpr const char* last_server_name = "last-server.json";

// No message quotes the file, since it may hold a token.
std::optional<Fields> load(const fs::path& file, const std::vector<std::string>& needed) {
  constexpr std::size_t max_bytes = 64 << 10;
  std::error_code error;
  if (!fs::exists(file, error)) return std::nullopt;
  const auto damaged = [&](std::string_view cause) {
    return Error(fmt::format("{} is damaged ({})", file.string(), cause),
                 "Delete it, and run `rook login`.");
  };
  try {
    Fields fields(parse_json(read_source(file, max_bytes)));
    if (fields.integer("version") > file_version) {
      throw Error(fmt::format("{} is from a newer rook", file.string()),
                  "Upgrade rook, or delete the file and run `rook login`.");
    }
    for (const std::string& name : needed) {
      fields.text(name);
    }
    return fields;
  } catch (const SourceError& error) {
    const Diagnostic& first = error.diagnostics().front();
    throw damaged(fmt::format("line {}: {}", first.position.line, first.message));
  } catch (const Refusal& refusal) {
    throw damaged(refusal.what());
  }
}

void save(const fs::path& file, Value::Map fields) {
  fields.emplace(fields.begin(), "version", file_version);
  write_private_file(file, to_pretty_json(std::move(fields)) + "\n");
}

}  // namespace

fs::path credentials_file(const fs::path& home) {
  return home / "credentials.json";
}

std::optional<Credentials> load_credentials(const fs::path& home) {
  const auto fields = load(credentials_file(home), {"server", "token"});
  if (!fields) return std::nullopt;
  return Credentials{fields->text("server"), fields->text("token")};
}

void save_credentials(const fs::path& home, const Credentials& credentials) {
  save(credentials_file(home), {{"server", credentials.server},
                                {"token", credentials.token},
                                {"name", credentials.name},
                                {"expires_at", credentials.expires_at}});
  save(home / last_server_name, {{"server", credentials.server}});
}

std::optional<std::string> last_server(const fs::path& home) {
  const auto fields = load(home / last_server_name, {"server"});
  return fields ? std::optional(fields->text("server")) : std::nullopt;
}

}  // namespace rook::server
