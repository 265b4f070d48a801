#include "rook/support/startup.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>

namespace rook {

void prepare_process() {
  // Else the next file or socket would get the stream's number, and what rook prints.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDWR);
  }
  // A closed pipe or a limit on file size must fail one write, and not end rook between finding a
  // bug and saving it.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace rook
