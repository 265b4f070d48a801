#include "rook/git/files.h"
