#include "rook/lawmaker/proposal.h"
