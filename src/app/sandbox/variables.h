#pragma once

#include "rook/support/process.h"

namespace rook::app {

// Of the user's variables, those that mean the same in any image: time zone, mirrors, proxies and
// certificate files, with no credentials in them.
Environment portable_variables(const Environment& user);

// Those that say where the user's own toolchains are and which to take, and the locale.
Environment toolchain_variables(const Environment& user);

}  // namespace rook::app
