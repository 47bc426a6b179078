#!/usr/bin/env bash
# Builds the Action's own checkout, so that no published package is needed. A second use in one job finds it built.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"
[ -f dist/cli.cjs ] && exit

# "prepare" would also make the types, which take longer than all else.
npm ci --include=dev --ignore-scripts --no-audit --no-fund
npx --no tsx scripts/build.ts
