name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        node: ["20.19", "24", "26"]
    steps:
      - uses: actions/checkout@v5
        with:
          # npm cannot install from a shallow clone, and .ci/run tries the package from its git URL.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: bash .ci/run

  # Uses the Action as a mod would, on the sample mod.
  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: ./
        with:
          mode: review
          source: sample
      - uses: ./
        with:
          mode: lint
          source: sample
