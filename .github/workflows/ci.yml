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
      # bubblewrap cannot make namespaces in an ordinary container.
      options: --init --privileged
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

  variants:
    strategy:
      fail-fast: false
      matrix:
        command:
          - tests/run.sh sanitize
          - tests/run.sh thread
          - tests/run.sh --newest dev
          - tests/fuzz/run.sh
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --init --privileged
    timeout-minutes: 120
    env:
      XDG_CACHE_HOME: /tmp/cache
    steps:
      - name: Install git
        run: |
          apt-get update -qq
          apt-get install -qq --yes --no-install-recommends bzip2 ca-certificates git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: /tmp/cache
          key: variant-${{ matrix.command }}-${{ github.sha }}
          restore-keys: variant-${{ matrix.command }}-
      - if: contains(matrix.command, '--newest')
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Leave the sanitizers room in the address space
        run: echo 28 >/proc/sys/vm/mmap_rnd_bits
      - run: ${{ matrix.command }}

  # The sandbox tests again, with a real Docker engine in place of the stand-in, and not as root.
  docker:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      ROOK_TEST_IMAGE: python:3.12-slim
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Let an ordinary user make namespaces
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      # The tests are built on Debian, whose Catch2 they need. They share the engine's network and
      # /tmp, as rook on the host would.
      - name: Start a Debian that reaches the engine
        run: |
          docker run --detach --name tests --init --privileged --network host \
            --volume /var/run/docker.sock:/var/run/docker.sock --volume /tmp:/tmp \
            --volume "$PWD:$PWD" --workdir "$PWD" debian:12 sleep infinity
          docker create --name client docker:cli
          docker cp client:/usr/local/bin/docker - | docker cp - tests:/usr/local/bin
          docker pull "$ROOK_TEST_IMAGE"
      - name: Build the tests
        run: |
          docker exec tests .ci/install-packages test
          docker exec tests cmake --preset dev
          docker exec tests cmake --build --preset dev --target test_app
      - name: Run them
        run: |
          docker exec --env ROOK_TEST_IMAGE --user "$(id -u):$(stat -c %g /var/run/docker.sock)" \
            tests build/dev/tests/test_app "[sandbox]"
      - name: Check that no container is left
        run: |
          sleep 5
          test -z "$(docker ps --all --quiet --filter name=rook-)"
