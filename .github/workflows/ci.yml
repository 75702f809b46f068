name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy: &systems
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - &checkout
        uses: actions/checkout@v6
        with:
          persist-credentials: false
      - &node
        uses: actions/setup-node@v6
        with:
          node-version: 26
          package-manager-cache: false

      # The tests keep pi offline, so it cannot download the fd that its find tool needs.
      - name: Prepare Linux
        if: runner.os == 'Linux'
        run: |
          sudo "$(command -v node)" --input-type=module --eval "
            import { installSystemPackages, testPackages } from './build/setup/system-packages.ts';
            installSystemPackages({ ...testPackages, 'fd-find': 'fdfind' });"
          # AppArmor denies user namespaces, which Chromium's sandbox and bubblewrap need, to programs with no profile.
          sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - name: Prepare macOS
        if: runner.os == 'macOS'
        run: brew install fd
      - name: Prepare Windows
        if: runner.os == 'Windows'
        run: choco install fd --yes --no-progress

      - &electron
        name: Set up, on the official Electron and no other
        run: |
          npm start -- --help
          jq --exit-status '.isStandIn == false' .toolchain/electron.json
      - run: npm run check
      - run: npm test
      # The tests install a tarball. From git, npm fetches the dependencies and builds Pier, which needs the registry.
      - name: Install from git, and start
        if: runner.os == 'Linux'
        run: |
          npm install --global --prefix "$RUNNER_TEMP/prefix" "git+file://$PWD"
          cd "$RUNNER_TEMP"
          prefix/bin/pier status
          prefix/bin/pier quit

  installers:
    # A pull request's code never runs beside the certificates.
    if: github.event_name != 'pull_request'
    strategy: *systems
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - *checkout
      - *node
      - *electron
      - name: Make the installers, signed where there is a certificate
        env:
          CSC_LINK: ${{ runner.os == 'macOS' && secrets.MAC_CERTIFICATE || '' }}
          CSC_KEY_PASSWORD: ${{ runner.os == 'macOS' && secrets.MAC_CERTIFICATE_PASSWORD || '' }}
          APPLE_ID: ${{ runner.os == 'macOS' && secrets.APPLE_ID || '' }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ runner.os == 'macOS' && secrets.APPLE_APP_SPECIFIC_PASSWORD || '' }}
          APPLE_TEAM_ID: ${{ runner.os == 'macOS' && secrets.APPLE_TEAM_ID || '' }}
          WIN_CSC_LINK: ${{ runner.os == 'Windows' && secrets.WINDOWS_CERTIFICATE || '' }}
          WIN_CSC_KEY_PASSWORD: ${{ runner.os == 'Windows' && secrets.WINDOWS_CERTIFICATE_PASSWORD || '' }}
        run: |
          # electron-builder takes an empty link for the path of a certificate.
          [ -n "$CSC_LINK" ] || unset CSC_LINK
          [ -n "$WIN_CSC_LINK" ] || unset WIN_CSC_LINK
          npm run make
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ runner.os }}
          path: |
            out/installers/*.deb
            out/installers/*.tar.gz
            out/installers/*.AppImage
            out/installers/*.dmg
            out/installers/*.exe
          if-no-files-found: error
          compression-level: 0

  release:
    if: github.ref_type == 'tag'
    needs: [test, installers]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - *checkout
      # The update check compares the tag with the app's version, so a mismatch would offer an update for ever.
      - name: Require the tag to be the version
        run: jq --exit-status --arg tag "$GITHUB_REF_NAME" '"v" + .version == $tag' package.json
      - uses: actions/download-artifact@v7
        with:
          path: installers
          merge-multiple: true
      - name: Draft the release
        working-directory: installers
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- pier-* > SHA256SUMS
          flags=(--draft --verify-tag --generate-notes)
          if [[ $GITHUB_REF_NAME == *-* ]]; then flags+=(--prerelease); fi
          gh release create "$GITHUB_REF_NAME" "${flags[@]}" ./*
