name: ci

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version: "1.26"
          cache: false
      - uses: actions/setup-node@v7
        with:
          node-version: "20"
      # The first npm that knows trusted publishing, which the release tests use.
      - run: npm install --global npm@^11.5.1
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/cache@v6
        with:
          path: |
            ~/.cache/tfbridge
            ~/.cache/go-build
            ~/go/pkg/mod
            ~/.cargo/registry
          key: test-${{ hashFiles('Cargo.lock', 'scripts/toolchains/*') }}
      - run: .ci/run

  compile:
    strategy:
      matrix:
        runner: [macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - run: cargo check --locked
