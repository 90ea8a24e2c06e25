name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  linux:
    runs-on: ubuntu-latest
    # Its glibc is the oldest that a release is to run on, whatever the runner has.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run
      - run: make windows build
      - run: |
          mkdir dist
          cp target/release/moonstage dist/moonstage-linux-x86_64
          cp target/x86_64-pc-windows-gnu/release/moonstage.exe dist/moonstage-windows-x86_64.exe
      - uses: actions/upload-artifact@v4
        with:
          name: linux-and-windows
          path: dist

  web:
    runs-on: ubuntu-latest
    container: rust:1.95-trixie
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy
      - uses: Swatinem/rust-cache@v2
      - run: make test-web
      - uses: actions/upload-artifact@v4
        with:
          name: web
          path: target/release/moonstage-web.zip

  windows:
    needs: linux
    runs-on: windows-latest
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: linux-and-windows
          path: dist
      - run: .ci/portable dist/moonstage-windows-x86_64.exe

  macos:
    runs-on: macos-latest
    env:
      # LuaJIT's build asks for it.
      MACOSX_DEPLOYMENT_TARGET: "11.0"
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
      - run: cargo build --release --locked
      - run: .ci/portable target/release/moonstage
      - run: mkdir dist && cp target/release/moonstage dist/moonstage-macos-arm64
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [linux, web, windows, macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes dist/* NOTICES.txt
        env:
          GH_TOKEN: ${{ github.token }}
