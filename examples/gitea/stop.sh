#!/bin/sh
# Removes the folder that start.sh makes when it is run as root.
set -eu

link=$ROOK_DATA_DIR/outside
if [ -L "$link" ]; then
  rm -rf "$(readlink "$link")"
fi
