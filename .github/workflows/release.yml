name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - name: Build the packages
        run: |
          .ci/install-packages package
          cmake --preset release
          cmake --build --preset release --target package
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test "$(build/release/rook --version)" = "rook ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            build/release/packages/*.deb
            build/release/packages/*.tar.gz
          if-no-files-found: error

  # On a system that has only what the package itself asks for.
  try:
    needs: build
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - name: Install the .deb
        run: |
          apt-get update -qq
          apt-get install -qq --yes ./rook_*.deb
          rook doctor
      - name: Find the double refund
        run: |
          status=0
          rook run examples/minishop --sandbox none --rule refunds-within-paid --seed 7 || status=$?
          test "$status" = 1

  publish:
    if: github.ref_type == 'tag'
    needs: try
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - name: Draft a release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum rook* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes rook* SHA256SUMS
