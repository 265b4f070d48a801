// Makes one mistake for each sanitizer, in a child whose fate it ignores, to show that such a
// mistake still leaves a report.

#include <sys/wait.h>
#include <unistd.h>

#include <limits>
#include <string_view>
#include <thread>
#include <vector>

namespace {

volatile int shared = 1;

void make_mistake(std::string_view sanitizer) {
  if (sanitizer == "address") {
    const std::vector<int> numbers(1);
    shared = *(numbers.data() + shared);
  } else if (sanitizer == "undefined") {
    shared = std::numeric_limits<int>::max() + shared;
  } else if (sanitizer == "thread") {
    const std::jthread one([] { shared = 2; });
    const std::jthread another([] { shared = 3; });
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 2 && fork() == 0) make_mistake(argv[1]);
  wait(nullptr);
}
