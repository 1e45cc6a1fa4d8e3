name: tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the compatibility suite takes earlier releases from the history
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: tests/run
      - run: tests/run --compatibility
      - run: tests/run --sizes
      - run: tests/run --packaging

  # Meson alone, since the scripts in tests/ are written for Linux.
  meson:
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: macOS
            os: macos-latest
            suites: --suite examples --suite unit --suite copy
          - name: MSVC
            os: windows-latest
            # Without --vsenv, Meson would take the gcc that is on the runner's PATH.
            options: --vsenv
            suites: --suite examples --suite unit # the copy tests need mmap
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # apache-tvm-ffi is installed for the dlpack.h inside it.
      - run: python -m pip install meson ninja apache-tvm-ffi
      - name: Get cmocka from Meson's WrapDB
        run: |
          mkdir subprojects
          meson wrap install cmocka
      - run: >-
          meson setup build --buildtype=debugoptimized --force-fallback-for=cmocka
          -Dcuda=disabled ${{ matrix.options }}
      # Meson leaves the unit tests out if it lacks a dependency. Naming them makes that an error.
      - run: meson compile -C build tests/unit/unit
      - run: meson test -C build --print-errorlogs ${{ matrix.suites }}
