#include "rook/cli/cli.h"

int main(int argc, char** argv) {
  return rook::cli::run(argc, argv);
}
