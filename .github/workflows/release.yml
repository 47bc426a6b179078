name: Release

on:
  release:
    types: [published]

permissions:
  contents: read

jobs:
  # Attaches the explorer in one file, which the README links to.
  page:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: "24"
      - run: npm ci && npm run build
      - run: npx vitest run test/web/explorer/standalone.test.ts
      - run: gh release upload "$TAG" dist/ta-raster.html --clobber --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
