#pragma once

#include <string>
#include <vector>

#include "arguments.h"

// One function, and one file, for each command. Its options are stored in `arguments`.
namespace rook::cli {

Command run_command(Arguments& arguments);
Command init_command(Arguments& arguments);
Command list_command(Arguments& arguments);
Command explain_command(Arguments& arguments);
Command replay_command(Arguments& arguments);
Command fix_command(Arguments& arguments);
Command verify_command(Arguments& arguments);
Command expect_command(Arguments& arguments);
Command accept_command(Arguments& arguments);
Command scan_command(Arguments& arguments);
Command report_merge_command(Arguments& arguments);
Command check_command(Arguments& arguments);
Command eval_command(Arguments& arguments);
Command serve_command(Arguments& arguments);
Command served_run_command(Arguments& arguments);
Command login_command(Arguments& arguments);
Command logout_command(Arguments& arguments);
Command doctor_command(Arguments& arguments);
Command clean_command(Arguments& arguments);
Command completion_command(Arguments& arguments);
Command complete_line_command(Arguments& arguments);
Command write_manual_command(Arguments& arguments);

// In the order of the help.
std::vector<Command> all_commands(Arguments& arguments);

// Parses a command line and runs it. Throws Error and Interrupted.
int run_words(const std::string& program, std::vector<std::string> words);

}  // namespace rook::cli
