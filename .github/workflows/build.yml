name: Test and bundle

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  # The packages that Qt and the tests need on Linux. As a user without a terminal, run.py cannot
  # install them itself.
  LINUX_PACKAGES: >-
    fonts-dejavu-core libegl1 libgl1 libsvm-tools libxcb-cursor0 libxcb-icccm4 libxcb-image0
    libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-xkb1 libxkbcommon-x11-0

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'Linux'
        run: sudo apt-get update && xargs sudo apt-get install -y <<<"$LINUX_PACKAGES"
      - run: python run.py --test
      - if: runner.os == 'Linux'
        run: python run.py --lint

  bundle:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle runs only on systems that are at least as new as the one that built it.
        os: [ubuntu-24.04, windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - if: runner.os == 'Linux'
        run: sudo apt-get update && xargs sudo apt-get install -y <<<"$LINUX_PACKAGES"
      - run: python run.py --bundle
      - uses: actions/upload-artifact@v7
        with:
          name: svmstudio-${{ matrix.os }}
          path: dist/svmstudio-*
          if-no-files-found: error
