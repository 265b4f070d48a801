#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "trial/access/credentials.h"
#include "trial/ledger.h"

namespace rook::mapper::trial {

// Sends one action as the role. Empty if it could not be sent.
using RoleTest = std::function<std::optional<Answer>(const std::string& role)>;

struct Admission {
  std::string role;
  Answer answer;
};

// Keeps the draft's roles able to sign in, and finds the one that an action needs.
class Recruiter {
 public:
  explicit Recruiter(Ledger& ledger);

  // Leaves in the draft only the roles that can be set up.
  void establish_roles();
  // A role that is not turned away. It may be new, or have had its headers changed.
  std::optional<Admission> find_role(const model::DraftAction& action, const Answer& denial,
                                     const RoleTest& test);
  // What the user can do about actions that no role may send; empty if nothing is known.
  std::string advice() const;

 private:
  void establish_role(model::DraftRole role);
  void find_ordinary_role();
  void withdraw(const std::string& role);
  std::optional<Admission> among_roles(const model::DraftAction& action, const Answer& denial,
                                       const RoleTest& test);
  std::optional<Admission> with_other_headers(const Answer& denial, const RoleTest& test);
  std::optional<Admission> recruit(const Answer& denial, const RoleTest& test);
  std::optional<Admission> audition(model::DraftRole role, const RoleTest& test);
  bool is_proven(const std::string& role);
  std::string free_name(const model::DraftRole& role);

  Ledger& ledger_;
  Credentials credentials_;
  std::vector<model::DraftRole> reserve_;  // As the draft had them, with `env` for credentials.
  std::set<std::string> unfit_;            // Candidates that cannot be set up.
  std::string wanted_variables_;
  int failed_searches_ = 0;
};

}  // namespace rook::mapper::trial
