name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # Debian, whose chromium is a package and not a snap, with the oldest Node that is supported.
    container:
      image: node:20.19-bookworm
      options: --init --shm-size 1g
    steps:
      - uses: actions/checkout@v4
        with:
          # A test installs the project from its own git URL, which a shallow clone cannot serve.
          fetch-depth: 0
      - run: git config --global --add safe.directory '*'
      - run: .ci/run
