#include "storage/database.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sqlite3.h>

#include <cerrno>
#include <cstring>

#include "rook/support/descriptor.h"
#include "rook/support/error.h"

namespace rook::server {
namespace {

constexpr int schema_version = 1;
constexpr const char* schema =
#include "embedded/schema.sql.inc"
    ;

int bind(sqlite3_stmt* statement, int place, const Value& value) {
  if (value.is_null()) return sqlite3_bind_null(statement, place);
  if (value.is_number()) {
    return sqlite3_bind_int64(statement, place, value.as_number().to_int().value());
  }
  const std::string& text = value.as_text();
  return sqlite3_bind_text64(statement, place, text.data(), text.size(), nullptr, SQLITE_UTF8);
}

Value read_column(sqlite3_stmt* statement, int column) {
  const int type = sqlite3_column_type(statement, column);
  if (type == SQLITE_NULL) return {};
  if (type == SQLITE_INTEGER) return sqlite3_column_int64(statement, column);
  const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
  return std::string(text, static_cast<std::size_t>(sqlite3_column_bytes(statement, column)));
}

}  // namespace

Database::Database(std::filesystem::path file)
    : file_(std::move(file)), connection_(nullptr, sqlite3_close) {
  try {
    open();
    // Until the file is known to be ours, not even closing it may write to it.
    sqlite3_db_config(connection_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    check_or_create_schema();
    sqlite3_db_config(connection_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
    run("PRAGMA journal_mode = WAL");
    run("PRAGMA synchronous = NORMAL");
  } catch (const Error& error) {
    if (!error.hint().empty()) throw;
    throw Error(error.what(),
                "It is left as it is. Restore it or move it away, or set ROOK_HOME to another "
                "folder.");
  }
}

void Database::open() {
  constexpr int busy_ms = 5000;
  // SQLite would let everybody read it.
  if (!Descriptor(::open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600))) {
    throw Error(
        fmt::format("cannot open the database {}: {}", file_.string(), std::strerror(errno)));
  }
  sqlite3* connection = nullptr;
  const int code = sqlite3_open_v2(file_.c_str(), &connection, SQLITE_OPEN_READWRITE, nullptr);
  connection_.reset(connection);
  expect_ok(code);
  sqlite3_busy_timeout(connection, busy_ms);
}

void Database::check_or_create_schema() {
  const Number version = run("PRAGMA user_version").at(0).at(0).as_number();
  if (version > schema_version) {
    throw Error(fmt::format("the database {} is of version {}, from a newer rook; this one reads "
                            "up to version {}",
                            file_.string(), version.to_string(), schema_version),
                "It is left as it is. Upgrade rook, or set ROOK_HOME to another folder.");
  }
  if (run("PRAGMA quick_check(1)").at(0).at(0) != "ok") {
    throw Error(fmt::format("the database {} is damaged", file_.string()));
  }
  if (run("SELECT 1 FROM sqlite_master").empty()) {
    in_transaction(
        [&] { expect_ok(sqlite3_exec(connection_.get(), schema, nullptr, nullptr, nullptr)); });
  } else if (version != schema_version ||
             run("SELECT 1 FROM sqlite_master WHERE name = 'runs_by_owner'").empty()) {
    throw Error(fmt::format("the database {} is not one of rook's", file_.string()));
  }
}

void Database::expect_ok(int code) const {
  if (code == SQLITE_OK || code == SQLITE_DONE) return;
  throw Error(fmt::format("cannot use the database {}: {}", file_.string(),
                          sqlite3_errmsg(connection_.get())));
}

std::vector<Database::Row> Database::run(const std::string& sql, const Row& parameters) {
  const std::lock_guard lock(mutex_);
  sqlite3_stmt* statement = nullptr;
  expect_ok(sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr));
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(statement, sqlite3_finalize);
  int place = 0;
  for (const Value& parameter : parameters) {
    expect_ok(bind(statement, ++place, parameter));
  }
  std::vector<Row> rows;
  int code = sqlite3_step(statement);
  for (; code == SQLITE_ROW; code = sqlite3_step(statement)) {
    Row& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(statement); ++column) {
      row.push_back(read_column(statement, column));
    }
  }
  expect_ok(code);
  return rows;
}

void Database::in_transaction(const std::function<void()>& work) {
  const std::lock_guard lock(mutex_);
  run("BEGIN IMMEDIATE");
  try {
    work();
    run("COMMIT");
  } catch (...) {
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

}  // namespace rook::server
