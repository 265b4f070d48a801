# Copy to .github/workflows/, and put where you get rook from in place of OWNER/rook@main.
name: rook

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read
  security-events: write

jobs:
  rook:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: Check that every fixed bug stays fixed
        if: hashFiles('rook/counterexamples/*.json', 'rook/regressions/manifest.json') != ''
        uses: OWNER/rook/.github/actions/rook@main
        with:
          command: verify

      - name: Search for new ones
        uses: OWNER/rook/.github/actions/rook@main
        with:
          args: --seconds 300
          # A fork's pull request may not write to code scanning.
          sarif: ${{ !github.event.pull_request.head.repo.fork }}
