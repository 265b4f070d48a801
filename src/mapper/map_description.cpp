#include "rook/mapper/mapping.h"
