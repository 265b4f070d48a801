#include <sysexits.h>

#include "backends/program.h"
#include "rook/support/error.h"
#include "rook/value/json.h"

namespace rook::agent {
namespace {

Trouble trouble_of(int exit_code) {
  constexpr int cannot_run = 126;
  constexpr int not_found = 127;
  if (exit_code == cannot_run || exit_code == not_found) return Trouble::unusable;
  return exit_code == EX_TEMPFAIL ? Trouble::busy : Trouble::failed;
}

class UserCommand : public Backend {
 public:
  UserCommand(const Words& words, const Setup& setup)
      : program_(words.front(), setup), arguments_(words.begin() + 1, words.end()) {}

  Reply send(const Prompt& prompt, const Announce& announce) override {
    const Value request =
        Value::Map{{"role", prompt.role}, {"prompt", prompt.text}, {"schema", prompt.schema}};
    const Output output =
        program_.run(program_.scratch(), arguments_, to_json(request) + "\n", announce);
    Reply reply = output.reply;
    reply.text = output.out;
    if (output.exit_code != 0) {
      reply.trouble = trouble_of(output.exit_code);
      reply.reason = describe_exit(output);
    }
    return reply;
  }

  std::string destination() const override { return program_.path(); }

 private:
  Program program_;
  Words arguments_;
};

}  // namespace

std::unique_ptr<Backend> open_command(const Setup& setup) {
  const Words words = split_words(setup.argument);
  if (words.empty()) throw Error("it names no program", "Write it like command:./my-agent.");
  return std::make_unique<UserCommand>(words, setup);
}

}  // namespace rook::agent
