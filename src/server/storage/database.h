#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "rook/value/value.h"

struct sqlite3;

namespace rook::server {

// The server's SQLite file. Any thread may use it. Failures throw Error.
class Database {
 public:
  // Of null, whole numbers and text.
  using Row = Value::List;

  // Creates the file if there is none. One that cannot be used is left as it is.
  explicit Database(std::filesystem::path file);

  std::vector<Row> run(const std::string& sql, const Row& parameters = {});
  void in_transaction(const std::function<void()>& work);

 private:
  void open();
  void check_or_create_schema();
  void expect_ok(int code) const;

  std::filesystem::path file_;
  std::recursive_mutex mutex_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace rook::server
