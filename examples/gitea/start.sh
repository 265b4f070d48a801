#!/bin/sh
# Starts Gitea on loopback at $PORT, with its data in $ROOK_DATA_DIR and one admin.
set -eu

PATH="$PATH:$PWD/.conda/bin"

# Gitea does not run as root. The user `nobody` cannot enter root's workspace, so the instance gets
# a folder outside it, which stop.sh removes.
if [ "$(id -u)" -eq 0 ]; then
  link=$ROOK_DATA_DIR/outside
  if [ ! -e "$link" ]; then
    ln -s "$(mktemp -d /tmp/rook-gitea.XXXXXX)" "$link"
    cp "$(command -v gitea)" app.ini start.sh "$link"
    chown -R nobody "$link/"
  fi
  cd -P "$link"
  export ROOK_DATA_DIR="$PWD" PATH="$PWD:$PATH"
  exec setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups sh start.sh
fi

export HOME="$ROOK_DATA_DIR" GITEA_WORK_DIR="$ROOK_DATA_DIR"
config=$ROOK_DATA_DIR/instance.ini

if [ ! -e "$config" ]; then
  cp app.ini "$config"
  gitea --config "$config" migrate
  gitea --config "$config" admin user create --admin --must-change-password=false \
    --username keeper --password development --email keeper@example.test
fi
exec gitea --config "$config" web --port "$PORT"
