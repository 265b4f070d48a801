#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "rook/lawmaker/proposal.h"

// An app in a few lines, from which its model, its source and its traffic all follow.
namespace rook::lawmaker::sketch {

struct Thing {
  std::string owner;
  std::string status = "new";
  std::map<std::string, int> numbers{{"balance", 40}};
  std::map<std::string, bool> flags;
  bool gone = false;

  int& balance() { return numbers["balance"]; }
};

struct Call {
  Thing& caller;
  Thing& thing;
  Thing& target;
  int amount = 0;

  bool is_by_owner() const { return thing.owner == caller.owner; }
};

using Serve = std::function<int(Call)>;  // Gives the status.

struct Route {
  std::string name;     // All but "list" are about one thing.
  std::string request;  // With `{id}` for the thing.
  std::string code;     // The body of its handler, in Python.
  Serve serve = [](Call /*call*/) { return 200; };
  std::string roles = "user";
  std::string amount;  // The name of the number that it takes, if any.
  bool is_for_owner = false;
  bool has_target = false;  // A second thing.
  bool makes_receipt = false;
  std::string summary;
  std::string forbidden;  // What the description says of its 403.
};

// It has things of one type, which `POST /TYPEs` makes, and the roles user, clerk and admin.
struct App {
  std::string type;
  std::vector<Route> routes;
  std::string makers = "user";
  Thing fresh;
  std::string helpers;  // More source.
  std::string introduction = "An app.";
};

std::vector<Proposal> proposals_for(const App& app);

// Handlers that many sketches need.
Serve sets_status(const std::string& status);
Serve if_owner(const Serve& serve);
Serve unless_status(const std::string& status, const Serve& serve);
int shows(Call call);
int deletes(Call call);
int takes_amount(Call call);
int takes_what_there_is(Call call);

}  // namespace rook::lawmaker::sketch
