#include "rook/survey/survey.h"
