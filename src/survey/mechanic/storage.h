#pragma once

#include <optional>
#include <string>

#include "mechanic/plan.h"
#include "mechanic/project.h"

// Where an app keeps its data.
namespace rook::survey {

// Gives each instance files of its own: through a variable where the app has one, else in a copy.
void separate_data(const Project& project, Plan& plan);
// A shell word for a place in the data folder, if the setting is a file, a folder or a SQLite URL.
std::optional<std::string> own_place_for(const Project& project, const Setting& setting);
// Whether a variable is called like part of a database's address or credentials.
bool names_database(const std::string& variable);

struct DatabaseServer {
  std::string kind;      // "PostgreSQL".
  std::string evidence;  // "src/db.js:3".
};

// The server that the app is written for, unless it can do without.
std::optional<DatabaseServer> find_database_server(const Project& project);
// The kind of server that a text, such as a log, speaks of; empty if none.
std::string database_in(std::string_view text);

}  // namespace rook::survey
