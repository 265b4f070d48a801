name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # The tests check that no process is left behind, so something has to reap orphans.
      options: --init
    timeout-minutes: 90
    env:
      XDG_CACHE_HOME: /tmp/cache
    steps:
      - name: Install git
        run: |
          apt-get update -qq
          apt-get install -qq --yes --no-install-recommends ca-certificates git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - name: Keep the results of ccache, clang-tidy and pip
        uses: actions/cache@v4
        with:
          path: /tmp/cache
          key: debian-12-${{ github.sha }}
          restore-keys: debian-12-
      - run: bash .ci/run
