#!/bin/sh
# Starts Gitea on loopback at $PORT, with its data in $ROOK_DATA_DIR and one admin.
set -eu

# Gitea does not run as root, so root hands the instance to an unprivileged user.
if [ "$(id -u)" -eq 0 ]; then
  chown nobody "$ROOK_DATA_DIR"
  exec setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups sh "$0"
fi
if [ ! -w "$ROOK_DATA_DIR" ]; then
  echo "User $(id -un) cannot reach $ROOK_DATA_DIR." >&2
  echo "Run rook as an ordinary user, or set ROOK_HOME to a folder that this user may enter." >&2
  exit 1
fi

export PATH="$PATH:$PWD/.conda/bin" HOME="$ROOK_DATA_DIR" GITEA_WORK_DIR="$ROOK_DATA_DIR"
config="$ROOK_DATA_DIR/app.ini"

if [ ! -e "$config" ]; then
  cp app.ini "$config"
  gitea --config "$config" migrate
  gitea --config "$config" admin user create --admin --must-change-password=false \
    --username keeper --password development --email keeper@example.test
fi
exec gitea --config "$config" web --port "$PORT"
