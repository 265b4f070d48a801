#pragma once

namespace rook {

// Makes the process safe to work in, however it was started. Call it before opening anything.
void prepare_process();

}  // namespace rook
