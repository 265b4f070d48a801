#include "storage/journal.h"

#include <algorithm>

#include "rook/value/json.h"
#include "wire/time.h"

namespace rook::server {
namespace {

constexpr std::size_t page_size = 64;

Value json_or_null(const Value* value) {
  return value != nullptr ? Value(to_json(*value)) : Value();
}

}  // namespace

void Journal::record(const std::string& run_id, const Value& event) {
  const std::lock_guard in_order(writing_);
  Entry entry;
  database_.in_transaction([&] {
    const auto last =
        database_.run("SELECT ifnull(max(id), 0) FROM events WHERE run = ?", {run_id});
    entry.id = last[0][0].as_number().to_int().value() + 1;
    Value::Map fields{{"id", entry.id}, {"at", iso_time(now_ms())}};
    fields.insert(fields.end(), event.as_map().begin(), event.as_map().end());
    const Fields numbered(std::move(fields));
    entry.json = to_json(numbered.value());
    database_.run("INSERT INTO events VALUES (?, ?, ?)", {run_id, entry.id, entry.json});
    apply(run_id, entry.id, numbered);
  });

  const std::lock_guard lock(mutex_);
  std::shared_ptr<Tail>& tail = tails_[run_id];
  if (!tail) tail = std::make_shared<Tail>();
  tail->entries.push_back(std::move(entry));
  if (tail->entries.size() > page_size) tail->entries.pop_front();
  tail->changed.notify_all();
  if (*event.find("type") == "ended") tails_.erase(run_id);
}

void Journal::apply(const std::string& run_id, std::int64_t id, const Fields& event) {
  const std::string type = event.text("type");
  if (type == "started" || type == "question" || type == "answered") {
    database_.run(
        "UPDATE runs SET state = ?, question = ? WHERE id = ?",
        {type == "question" ? "waiting" : "running", json_or_null(event.find("question")), run_id});
  } else if (type == "found" && event.object("finding").flag("is_saved")) {
    const Fields counterexample = event.object("finding").object("counterexample");
    database_.run("INSERT OR REPLACE INTO findings VALUES (?, ?, ?, ?)",
                  {run_id, counterexample.text("cx_id"), counterexample.object("rule").text("id"),
                   to_json(counterexample.value())});
  } else if (type == "concluded") {
    database_.run("UPDATE runs SET report_event = ? WHERE id = ?", {id, run_id});
  } else if (type == "ended") {
    database_.run(
        "UPDATE runs SET state = ?, question = NULL, ended_at = ?, exit_code = ?, error = ? "
        "WHERE id = ?",
        {event.text("state"), event.text("at"), or_null(event.integer("exit_code")),
         json_or_null(event.find("error")), run_id});
  }
}

void Journal::end(const std::string& run_id, const std::string& state, const Error& why) {
  constexpr int not_done = 2;
  record(run_id, Value::Map{{"type", "ended"},
                            {"state", state},
                            {"exit_code", not_done},
                            {"error", problem_value(why)}});
}

void Journal::keep_file(const std::string& run_id, const Fields& file) {
  database_.run(
      "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)",
      {run_id, file.text("cx_id"), file.text("kind"), file.text("name"), file.text("base64")});
}

std::vector<std::string> Journal::unfinished_runs() {
  std::vector<std::string> ids;
  for (const Database::Row& row : database_.run("SELECT id FROM runs WHERE ended_at IS NULL")) {
    ids.push_back(row[0].as_text());
  }
  return ids;
}

Journal::Page Journal::read(const std::string& run_id, std::int64_t after,
                            std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  const auto found = tails_.find(run_id);
  if (found == tails_.end()) {
    lock.unlock();
    return read_stored(run_id, after);
  }
  const std::shared_ptr<Tail> tail = found->second;
  const std::deque<Entry>& entries = tail->entries;
  if (!tail->changed.wait_for(lock, patience, [&] { return entries.back().id > after; })) return {};
  if (entries.front().id > after + 1) {
    lock.unlock();
    return read_stored(run_id, after);
  }
  return {{entries.begin() + (after + 1 - entries.front().id), entries.end()}};
}

Journal::Page Journal::read_stored(const std::string& run_id, std::int64_t after) {
  // Asked first, since the run may end between the two queries.
  const bool has_ended =
      database_.run("SELECT 1 FROM runs WHERE id = ? AND ended_at IS NULL", {run_id}).empty();
  Page page;
  for (const Database::Row& row :
       database_.run("SELECT id, json FROM events WHERE run = ? AND id > ? ORDER BY id LIMIT ?",
                     {run_id, after, page_size})) {
    page.entries.push_back({row[0].as_number().to_int().value(), row[1].as_text()});
  }
  page.is_over = has_ended && page.entries.empty();
  return page;
}

}  // namespace rook::server
