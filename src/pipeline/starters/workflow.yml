# Searches for business-logic bugs on every pull request. rook is built from source: set the
# repository variable ROOK_REPOSITORY to the OWNER/NAME that you get it from.
name: rook

on:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  rook:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: Fetch rook
        id: source
        env:
          ROOK_REPOSITORY: ${{ vars.ROOK_REPOSITORY }}
        run: |
          git clone --depth 1 "$GITHUB_SERVER_URL/${ROOK_REPOSITORY:?set this repository variable}" "$RUNNER_TEMP/rook"
          echo "commit=$(git -C "$RUNNER_TEMP/rook" rev-parse HEAD)" >> "$GITHUB_OUTPUT"

      - uses: actions/cache@v4
        with:
          path: ~/.cache/ccache
          key: rook-${{ steps.source.outputs.commit }}
          restore-keys: rook-

      - name: Build rook
        run: '"$RUNNER_TEMP/rook/.github/actions/rook/build.sh"'

      # The app runs in Docker if the model has `app.image`, and otherwise under bubblewrap.
      - name: Allow the sandbox
        run: '"$RUNNER_TEMP/rook/.github/actions/rook/allow-sandbox.sh"'

      - name: Check that every fixed bug stays fixed
        if: hashFiles('rook/counterexamples/*.json', 'rook/regressions/manifest.json') != ''
        run: rook verify --ci --report-dir rook/reports/verify

      - run: rook run . --ci --auto

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: rook
          path: rook/
