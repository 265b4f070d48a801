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
        working-directory: ${{ runner.temp }}/rook
        run: |
          .ci/install-packages build
          cmake --preset release
          cmake --build --preset release
          echo "$PWD/build/release" >> "$GITHUB_PATH"

      # The app runs in Docker if the model has `app.image`, and otherwise under bubblewrap.
      - name: Allow the sandbox
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq --yes bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0

      - run: rook run . --ci --auto

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: rook
          path: rook/
