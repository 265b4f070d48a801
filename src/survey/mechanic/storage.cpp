#include "mechanic/storage.h"

#include <fmt/format.h>

#include <algorithm>

#include "reading/words.h"

namespace rook::survey {
namespace {

bool uses_sqlite(const Project& project) {
  static const Pattern sqlite("(?i)sqlite");
  return project.mentions(sqlite) ||
         std::ranges::any_of(project.settings(), [](const Setting& setting) {
           return sqlite.occurs_in(setting.example);
         });
}

bool keeps_files(const Project& project) {
  static const Pattern writes(
      R"((?i:sqlite)[^"'\s]*:/*[\w.{$]|\.(db|sqlite3?)["'`]|backends\.sqlite3|jdbc:h2:(file|[.~/]))"
      R"(|\b(writeFile|appendFile)(Sync)?\(|\b(os|ioutil)\.WriteFile\(|\bjson\.dump\(|\.write_text\()"
      R"(|\bshelve\.open\(|\bTinyDB\(|["'](lowdb|nedb)\b|provider += "sqlite")");
  static const Pattern in_memory(R"(sqlite[^"'\s]*:memory:)");
  return std::ranges::any_of(project.texts(), [](const SourceFile& file) {
    return writes.occurs_in(in_memory.replace_all(file.text, ""));
  });
}

// The last literal in a default such as `BASE_DIR / "shop.db"`; else the example's value.
std::string usual_value(const Setting& setting) {
  static const Pattern literal(R"(["'`]([^"'`]*)["'`])");
  const auto literals = literal.find_all(setting.fallback.value_or(""));
  return literals.empty() || literals.back()[1].empty() ? setting.example : literals.back()[1];
}

// A file that comes with the repo holds data that the app starts from.
bool comes_with_repo(const Project& project, const Setting& setting) {
  static const Pattern data_file(R"(\.(db|sqlite3?|json|csv|ya?ml)$)");
  const auto last = base_name(usual_value(setting));
  return !last.empty() && std::ranges::any_of(project.survey().names, [&](const std::string& name) {
    return data_file.occurs_in(name) &&
           (base_name(name) == last || base_name(folder_of(name)) == last);
  });
}

std::string sqlite_url(const Project& project, const std::string& hints) {
  static const Pattern scheme(R"((sqlite\+\w+):)");
  static const Pattern asynchronous("create_async_engine");
  static const Pattern prisma(R"(provider += "sqlite")");
  const auto file = in_data_folder("app.db");
  if (project.app().language == Language::java) return "jdbc:sqlite:" + file;
  if (project.mentions(prisma) || contains(hints, "file:")) return "file:" + file;
  if (project.app().language != Language::python) {
    return contains(hints, "sqlite:") ? "sqlite:" + file : file;
  }
  if (scheme.occurs_in(hints)) return scheme.extract(hints) + ":///" + file;
  return (project.mentions(asynchronous) ? "sqlite+aiosqlite:///" : "sqlite:///") + file;
}

struct ServerSign {
  std::string_view kind;
  Pattern in_code;
  Pattern in_log;
};

const std::vector<ServerSign>& server_signs() {
  static const std::vector<ServerSign> signs{
      {"PostgreSQL",
       Pattern(R"(postgres(ql)?(\+\w+)?://|backends\.postgres|psycopg|asyncpg|lib/pq")"
               R"(|jackc/pgx|driver/postgres|["'](pg|pg-promise|postgres|postgresql)["'])"),
       Pattern(R"((?i)postgres|psycopg|asyncpg|\bpq:|\b5432\b)")},
      {"MySQL",
       Pattern(
           R"((mysql|mariadb)(\+\w+)?://|backends\.mysql|(?i:pymysql|mysqlclient)|import (MySQLdb|mysql))"
           R"(|driver/mysql|["']mysql2?(/promise)?["'])"),
       Pattern(R"((?i)mysql|mariadb|\b3306\b)")},
      {"MongoDB",
       Pattern(R"(mongodb(\+srv)?://|(import|from) (pymongo|motor|mongoengine)|mongo-driver)"
               R"(|["'](mongoose|mongodb)["']|data\.mongodb)"),
       Pattern(R"((?i)mongo|\b27017\b)")},
      // Often a cache that the app does without, so only a failed try counts.
      {"Redis", Pattern(R"([^\s\S])"), Pattern(R"((?i)redis|\b6379\b)")}};
  return signs;
}

}  // namespace

bool names_database(const std::string& variable) {
  static const Pattern database(
      R"((^|_)(DATABASE|DATASOURCE|DB|POSTGRES(QL)?|PG|MYSQL|MONGO(DB)?|REDIS)(_|$)|^PG(HOST|USER))");
  return database.occurs_in(variable);
}

std::optional<std::string> own_place_for(const Project& project, const Setting& setting) {
  static const Pattern database_url(R"((DATABASE|DATASOURCE|DB|SQLITE)_(UR[IL]|DSN)$)");
  static const Pattern database_file(R"((^|_)(DATABASE|DB|SQLITE(_DB)?)(_PATH|_FILE|_FILENAME)?$)");
  static const Pattern data(
      R"((^|_)(DATA|STORAGE|STORE|STATE|UPLOADS?|DB)(_DIR|_FOLDER|_PATH|_FILE)?$)");
  static const Pattern file_name(R"(\.(db|sqlite3?|jsonl?)$)");
  static const Pattern sqlite_file(R"(\.(db|sqlite3?)$)");
  static const Pattern folder(R"(_(DIR|FOLDER)$|(DATA|UPLOADS?)(_PATH)?$)");
  const auto hints = setting.fallback.value_or("") + " " + setting.example;
  const auto usual = usual_value(setting);
  if (contains(hints, ":memory:") || contains(hints, "h2:mem")) return std::nullopt;
  if (contains(hints, "jdbc:h2:")) return "jdbc:h2:file:" + in_data_folder("app");
  if (contains(hints, "sqlite:") || contains(hints, "sqlite+")) return sqlite_url(project, hints);
  if (database_url.occurs_in(setting.name)) {
    if (sqlite_file.occurs_in(usual) && !contains(hints, "file:"))
      return in_data_folder(base_name(usual));
    return uses_sqlite(project) ? std::optional(sqlite_url(project, hints)) : std::nullopt;
  }
  if (sqlite_file.occurs_in(usual)) return in_data_folder(base_name(usual));
  const bool is_data = data.occurs_in(setting.name);
  if ((is_data || database_file.occurs_in(setting.name)) && file_name.occurs_in(usual)) {
    return in_data_folder(base_name(usual));
  }
  if (is_data && folder.occurs_in(setting.name) && !is_one_of(usual, {"true", "false", "0", "1"})) {
    return in_data_folder("");
  }
  if (database_file.occurs_in(setting.name) && uses_sqlite(project))
    return in_data_folder("app.db");
  return std::nullopt;
}

void separate_data(const Project& project, Plan& plan) {
  if (project.find_setting("ROOK_DATA_DIR") != nullptr) return;
  bool has_moved_all = false;
  for (const auto& setting : project.settings()) {
    const auto place = setting.is_read ? own_place_for(project, setting) : std::nullopt;
    if (!place || plan.sets(setting.name)) continue;
    if (comes_with_repo(project, setting)) {
      plan.runs_in_copy = true;
      continue;
    }
    plan.variables.emplace_back(setting.name, *place);
    has_moved_all = has_moved_all || !contains(setting.name, "UPLOAD");
  }
  if (!has_moved_all && keeps_files(project)) plan.runs_in_copy = true;
}

std::optional<DatabaseServer> find_database_server(const Project& project) {
  static const Pattern embedded(
      R"((?i)jdbc:h2|mongodb-memory|pg-mem|pglite|mongomock|(in_?memory|\bnew_?mem(ory)?)\w*(store|storage|repo|db))");
  if (uses_sqlite(project) || project.mentions(embedded)) return std::nullopt;
  auto files = project.texts();
  // With an ORM, only the list of packages or the example of a URL may name the server.
  for (const char* name : {"requirements.txt", "pyproject.toml", "Pipfile", ".env.example"}) {
    const auto* url = project.find_setting("DATABASE_URL");
    if (url != nullptr && url->is_read)
      files.push_back({in_folder(project.app().folder, name), project.text(name)});
  }
  for (const auto& file : files) {
    for (const auto& sign : server_signs()) {
      const auto match = sign.in_code.find(file.text);
      if (!match) continue;
      const int line = file.position_at(match->begin).line;
      return DatabaseServer{std::string(sign.kind), fmt::format("{}:{}", file.name, line)};
    }
  }
  return std::nullopt;
}

std::string database_in(std::string_view text) {
  for (const auto& sign : server_signs()) {
    if (sign.in_log.occurs_in(text)) return std::string(sign.kind);
  }
  return "";
}

}  // namespace rook::survey
