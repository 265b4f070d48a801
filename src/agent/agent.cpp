#include "rook/agent/agent.h"
