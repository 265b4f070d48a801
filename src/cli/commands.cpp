#include "commands.h"

namespace rook::cli {

std::vector<Command> all_commands(Arguments& arguments) {
  std::vector<Command> commands;
  for (const auto describe :
       {run_command,           init_command,        list_command,         explain_command,
        replay_command,        fix_command,         verify_command,       expect_command,
        accept_command,        scan_command,        report_merge_command, check_command,
        eval_command,          serve_command,       served_run_command,   login_command,
        logout_command,        doctor_command,      clean_command,        completion_command,
        complete_line_command, write_manual_command}) {
    commands.push_back(describe(arguments));
  }
  return commands;
}

}  // namespace rook::cli
