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

env:
  CARGO_INCREMENTAL: 0

jobs:
  linux:
    name: Linux, with Wine and the web
    runs-on: ubuntu-latest
    timeout-minutes: 100
    # The checks install Debian's packages, and the API listing reads this Rust's rustdoc JSON.
    container:
      image: rust:1.95-bookworm
      options: --init --shm-size=1g
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: rustup component add clippy rustfmt
      # The tests of the C library get SDL 3 from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
      - run: cargo xtask features
      - run: cargo xtask package
      - run: cargo xtask api
      - run: cargo xtask integrations --ecosystem

  native:
    name: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component clippy
      - run: cargo clippy --locked --workspace --all-features -- -D warnings
      - run: cargo test --locked --workspace
      - name: Play in a real window, and replay that without one
        shell: bash
        run: |
          for game in bounce moby-dick platformer; do
            cargo run --locked -p "$game" -- --seconds 5 --record "$RUNNER_TEMP/$game.replay" --report "$RUNNER_TEMP/$game.json"
            jq --exit-status '.frames > 0 and .ticks > 0' "$RUNNER_TEMP/$game.json"
            cargo run --locked -p "$game" -- --headless --replay "$RUNNER_TEMP/$game.replay"
          done

  integrations:
    name: The integrations on ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    defaults:
      run:
        working-directory: integrations
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component clippy
      - run: cargo clippy --locked --workspace -- -D warnings
      - run: cargo test --locked --workspace
      - name: Play in Bevy's window, and in two of Tickwell's
        shell: bash
        run: |
          cargo run --locked -p bevy_tickwell --example catch -- --seconds 5
          cargo run --locked -p emulator -- --debugger --seconds 5

  minimum:
    name: The minimum Rust version
    runs-on: ubuntu-latest
    timeout-minutes: 15
    env:
      RUSTUP_TOOLCHAIN: "1.91"
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install -y libasound2-dev libudev-dev
      - run: rustup toolchain install 1.91 --profile minimal
      - run: cargo check --locked --all-features -p tickwell -p tickwell-cli -p moby-dick
