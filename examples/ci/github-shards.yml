# One long search on four machines, with one verdict. Copy to .github/workflows/, and put where you
# get rook from in place of OWNER/rook@main.
name: rook, in shards

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  search:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: OWNER/rook/.github/actions/rook@main
        with:
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
          args: --seed ${{ github.run_id }} --sequences 2000000 --seconds 3000

  verdict:
    needs: search
    # Also if a shard failed: the merge then names it as missing.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: OWNER/rook/.github/actions/rook@main
        with:
          command: merge
