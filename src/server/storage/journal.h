#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <string>

#include "storage/database.h"
#include "wire/fields.h"

namespace rook::server {

// The events of every run. A watcher hears of an event only once it is stored, so none is lost
// when the server dies, and its number never changes.
class Journal {
 public:
  explicit Journal(Database& database) : database_(database) {}

  // Numbers and stores the event, and with it what it changes about its run.
  void record(const std::string& run_id, const Value& event);
  // For a run that does not end in its own words.
  void end(const std::string& run_id, const std::string& state, const Error& why);
  void keep_file(const std::string& run_id, const Fields& file);
  // Those that an earlier server left under way.
  std::vector<std::string> unfinished_runs();

  struct Entry {
    std::int64_t id = 0;
    std::string json;
  };

  struct Page {
    std::vector<Entry> entries;
    bool is_over = false;  // There are no entries, and will be none.
  };

  // Some of the events that follow `after`, waiting for the first for at most `patience`.
  Page read(const std::string& run_id, std::int64_t after, std::chrono::milliseconds patience);

 private:
  void apply(const std::string& run_id, std::int64_t id, const Fields& event);
  Page read_stored(const std::string& run_id, std::int64_t after);

  // The latest events of a run under way, so that its watchers keep off the database.
  struct Tail {
    std::deque<Entry> entries;
    std::condition_variable changed;
  };

  Database& database_;
  std::mutex writing_;
  std::mutex mutex_;  // Of the tails.
  std::map<std::string, std::shared_ptr<Tail>> tails_;
};

}  // namespace rook::server
