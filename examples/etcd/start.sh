#!/bin/sh
# Starts a one-member etcd on loopback: clients at $PORT, peers at $PORT2, data in $ROOK_DATA_DIR.
set -eu

PATH="$PATH:$PWD/.conda/bin"
clients="http://127.0.0.1:$PORT"
peers="http://127.0.0.1:$PORT2"

# A lone member has no rival, so a short election only makes it ready sooner after a restart.
exec etcd --name rook --data-dir "$ROOK_DATA_DIR/etcd" \
  --listen-client-urls "$clients" --advertise-client-urls "$clients" \
  --listen-peer-urls "$peers" --initial-advertise-peer-urls "$peers" \
  --initial-cluster "rook=$peers" \
  --heartbeat-interval 20 --election-timeout 200 --logger zap --log-level warn
