#pragma once

#include "rook/ship/ship.h"

namespace rook::ship {

// Adds the commands that show the shipped branch and merge it, and keep the user's own changes.
void add_next_commands(const git::Checkout& checkout, const Delivery& delivery, Shipment& shipment);

}  // namespace rook::ship
