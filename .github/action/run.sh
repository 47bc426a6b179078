#!/usr/bin/env bash
# Turns the inputs of action.yml, which come in the environment, into one command.
set -euo pipefail

refuse() {
  echo "::error::$1"
  echo status=2 >>"$GITHUB_OUTPUT"
  exit 2
}

source "$GITHUB_ACTION_PATH/.github/action/checkout.sh"
trust_the_workspace
find_repository
refuse_the_base_of_a_pull_request
pull_lfs_files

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
    fetch_revision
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
if [ -f "$report/index.html" ]; then
  # An artifact's name must be unique in a run, so a job counts its uses of each.
  name=${ARTIFACT_NAME:-ta-raster-$MODE}
  [[ -n $ARTIFACT_NAME || ${JOB_TOTAL:-1} -le 1 ]] || name+=-job-$((JOB_INDEX + 1))
  echo "$name" >>"$RUNNER_TEMP/ta-raster-artifacts"
  uses=$(grep -cxF -- "$name" "$RUNNER_TEMP/ta-raster-artifacts")
  [ "$uses" = 1 ] || name+=-$uses
  printf 'report=%s\nartifact-name=%s\n' "$report" "$name" >>"$GITHUB_OUTPUT"
fi
exit "$status"
