#!/usr/bin/env bash
# Turns the inputs of action.yml, which come in the environment, into one command.
set -euo pipefail

refuse() {
  echo "::error::$1"
  echo status=2 >>"$GITHUB_OUTPUT"
  exit 2
}

in_repository() {
  local folder=${SOURCE:-.}
  [ -d "$folder" ] || folder=$(dirname -- "$folder")
  git -C "$folder" "$@"
}

has_commit() {
  in_repository rev-parse --verify --quiet --end-of-options "$1^{commit}" >/dev/null
}

default_revision() {
  if [[ ${GITHUB_REF:-} == refs/pull/*/merge && $(in_repository rev-parse HEAD) == "${GITHUB_SHA:-}" ]]; then
    # The checkout is the pull request merged into its base, which may have moved on since the event's.
    in_repository cat-file commit HEAD | sed -n '2s/^parent //p'
  elif [[ $EVENT_BASE =~ [^0] ]]; then
    echo "$EVENT_BASE"
  else
    # A new branch has no commit before its push.
    echo "${DEFAULT_BRANCH:+origin/$DEFAULT_BRANCH}"
  fi
}

# A checkout has one commit by default. If nothing here brings the revision, ta-raster says what is missing.
fetch_revision() {
  local depth=()
  [ "$(in_repository rev-parse --is-shallow-repository)" = false ] || depth=(--depth=1)
  if [[ $AGAINST =~ ^[[:alnum:]_][[:alnum:]_./-]*$ ]] &&
    in_repository fetch --quiet --no-tags ${depth[@]+"${depth[@]}"} origin "${AGAINST#origin/}"; then
    AGAINST=$(in_repository rev-parse FETCH_HEAD)
  elif [ ${#depth[@]} -gt 0 ]; then
    in_repository fetch --quiet --unshallow origin "$(in_repository rev-parse HEAD)" || true
  fi
}

options=()
report=$(mktemp -d "$RUNNER_TEMP/ta-raster-report-XXXXXX")
case $MODE in
  check)
    command=check
    options+=("--report=$report" ${GOLDEN:+"--golden=$GOLDEN"})
    ;;
  review)
    command=check
    AGAINST=${AGAINST:-$(default_revision)}
    [ -n "$AGAINST" ] || refuse 'This event has no earlier commit to review against. Set the input "against".'
    has_commit "$AGAINST" || fetch_revision
    options+=("--against=$AGAINST" --allow-changes "--report=$report" "--changes=$report/changes.png")
    ;;
  lint) command=lint ;;
  *) refuse 'The input "mode" must be check, review or lint.' ;;
esac

while IFS= read -r layer; do
  layer=${layer%$'\r'}
  [ -z "$layer" ] || options+=("--game=$layer")
done <<<"$GAME"

# xargs splits at blanks and heeds quotes, as a shell does, but runs and expands nothing.
words=()
xargs printf '%s\n' <<<"$ARGS" >"$report.words" || refuse 'The input "args" has a quote that is not closed.'
while IFS= read -r word; do
  [ -z "$word" ] || words+=("$word")
done <"$report.words"

if [[ -z $SOURCE && " $ARGS" != *[[:space:]]--config* ]] && ! grep -qs '"source"' ta-raster.json; then SOURCE=.; fi
[[ $SOURCE != -* ]] || SOURCE=./$SOURCE

# The command that accepts a change is for the author's machine, which has no checkout of the Action.
export TA_RASTER_COMMAND=${TA_RASTER_COMMAND:-ta-raster}
status=0
node "$GITHUB_ACTION_PATH/dist/cli.cjs" "$command" ${SOURCE:+"$SOURCE"} ${options[@]+"${options[@]}"} \
  ${words[@]+"${words[@]}"} || status=$?

echo "status=$status" >>"$GITHUB_OUTPUT"
[ ! -f "$report/index.html" ] || echo "report=$report" >>"$GITHUB_OUTPUT"
exit "$status"
