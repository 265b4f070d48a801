#include "rook/openapi/description.h"
