#include "rook/ship/ship.h"
