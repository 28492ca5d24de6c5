name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  install:
    runs-on: ubuntu-latest
    steps:
      # cargo cannot install from a shallow clone.
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Install from the packages and from git
        run: |
          rustup update stable --no-self-update
          RUSTUP_TOOLCHAIN=stable .ci/install --debug --target-dir "$RUNNER_TEMP/target"

  build:
    needs: install
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      NAME: gherkinz-${{ github.ref_name }}-${{ matrix.target }}
      BINARY: target/release/gherkinz${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Build
        run: |
          rustup update stable --no-self-update
          cargo +stable build --release --locked -p gherkinz
      - name: Try the binary
        run: |
          test "$("$BINARY" --version)" = "gherkinz ${GITHUB_REF_NAME#v}"
          "$BINARY" generate --check
          "$BINARY" check
      - name: Pack
        run: |
          mkdir -p "$NAME/completions" dist
          cp "$BINARY" README.md LICENSE-MIT LICENSE-APACHE "$NAME"
          "$BINARY" man --dir "$NAME/man"
          for shell in bash zsh fish powershell; do
            "$BINARY" completions "$shell" > "$NAME/completions/gherkinz.$shell"
          done
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "dist/$NAME.zip" "$NAME"
          else
            tar czf "dist/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/*

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum gherkinz-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes gherkinz-* SHA256SUMS
