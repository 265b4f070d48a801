#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "storage/database.h"

namespace rook::server {

struct FindingSummary {
  std::string cx_id;
  std::string rule_id;
  bool has_test = false;
  bool has_patch = false;
};

// A run or a replay. What follows `created_at` comes from its events.
struct Run {
  std::string id;
  std::string owner;
  std::optional<std::string> example;
  std::filesystem::path folder;
  std::optional<std::string> replayed_run;
  std::optional<std::string> replayed_cx;
  std::string created_at;

  std::string state;
  std::optional<std::string> ended_at;
  Value exit_code;
  Value error;
  Value question;
  std::vector<FindingSummary> findings;
};

struct StoredFile {
  std::string name;
  std::string content;
};

// The runs, and what they made. Only the Journal changes one that is there.
class RunStore {
 public:
  explicit RunStore(Database& database) : database_(database) {}

  void add(const Run& run);
  std::optional<Run> find(const std::string& owner, const std::string& id);
  // Newest first, from the one that is next older than `before`, if that is not empty.
  std::vector<Run> list(const std::string& owner, std::int64_t limit, const std::string& before);

  std::optional<Value> report(const std::string& run_id);
  std::optional<Value> counterexample(const std::string& run_id, const std::string& cx_id);
  // `kind` is "test", "helper" or "patch".
  std::optional<StoredFile> file(const std::string& run_id, const std::string& cx_id,
                                 const std::string& kind);

 private:
  std::vector<Run> select(const std::string& condition, const Database::Row& parameters);

  Database& database_;
};

}  // namespace rook::server
