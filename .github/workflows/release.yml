# A tag such as v0.1.0 gives a draft release with the watcher for Linux and macOS, as a binary and as a
# wheel, and the server.json for the MCP registry. A person publishes them: see CONTRIBUTING.md.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        # On Linux the oldest, since a binary needs the glibc that it was built with.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install the tools
        run: |
          rustup toolchain install stable --profile minimal --no-self-update
          pip install uv wheel
      - name: Name the server after this repository's owner
        run: |
          jq --arg name "io.github.$GITHUB_REPOSITORY_OWNER/lasthop" '.name = $name' server.json > named.json
          mv named.json server.json
          test "v$(jq -r .version server.json)" = "$GITHUB_REF_NAME"
      - name: Build
        run: |
          cargo +stable build --release --locked --package lasthop --no-default-features
          test "$(target/release/lasthop --version)" = "lasthop ${GITHUB_REF_NAME#v}"
          deploy/build-wheel target/release/lasthop dist
          deploy/notices > THIRD-PARTY
          tar -czf "dist/lasthop-$(uname -s)-$(uname -m).tar.gz" LICENSE-* THIRD-PARTY -C target/release lasthop
          cp server.json dist
      - name: Give the wheel its manylinux tag
        if: runner.os == 'Linux'
        run: |
          pip install auditwheel patchelf
          auditwheel repair --wheel-dir dist dist/*-linux_*.whl
          rm dist/*-linux_*.whl
      - name: Run it from the wheel
        run: uvx --from dist/*.whl lasthop --version
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.runner }}
          path: dist

  release:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          path: dist
          merge-multiple: true
      - name: Make the draft
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          (cd dist && sha256sum -- * > ../SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --title "$GITHUB_REF_NAME" dist/* SHA256SUMS
