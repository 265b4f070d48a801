#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "infer/code/guards.h"
#include "rook/survey/survey.h"

namespace rook::lawmaker::infer {

// The code that serves one route. Empty if it was not found.
struct Handler {
  std::vector<const Statement*> own;
  std::vector<const Statement*> reach;  // Its own statements, then those of what it calls.
  std::vector<Guard> guards;            // In all its reach.
  std::vector<Remark> remarks;          // In its own lines, and just above them.

  std::vector<const Statement*> writers_of(const std::string& key) const;
  const Statement* find(const Vocabulary& vocabulary) const;
};

// The app's own source.
class Code {
 public:
  explicit Code(const survey::Survey& survey);

  const std::deque<Listing>& listings() const { return listings_; }
  // `CHECK (stock >= 0)` and the like.
  const std::vector<Guard>& constraints() const { return constraints_; }

  // Where the survey knows no such route, a function with one of the names serves it.
  Handler handler(const std::string& method, const std::string& path, const std::string& base_path,
                  const std::vector<std::string>& names) const;
  // What a function of one statement returns; empty for any other.
  Tokens result_of(const std::string& function) const;
  // The first statement with one of these words.
  const Statement* find(const Vocabulary& vocabulary) const;

 private:
  struct Function {
    const Listing* listing = nullptr;
    const Statement* head = nullptr;
  };

  void index_constraint(const std::string& text, const std::string& citation);
  std::vector<Function> callees(const Statement& statement, const Listing& listing,
                                bool is_heading) const;
  Handler handler_at(const Listing& listing, int first_line, int last_line) const;
  void follow(const Function& function, const Statement& via, int depth, Handler& handler) const;

  const survey::Survey& survey_;
  std::deque<Listing> listings_;
  std::map<std::string, std::vector<Function>> functions_;  // By key.
  std::deque<Statement> constraint_lines_;
  std::vector<Guard> constraints_;
};

}  // namespace rook::lawmaker::infer
