# Completes the checkout that GitHub makes, which has one commit and may belong to another user. run.sh reads this.

# A container job runs as another user than the checkout's owner. The setting ends with this step.
trust_the_workspace() {
  local config own
  config=$(mktemp "$RUNNER_TEMP/ta-raster-gitconfig-XXXXXX")
  for own in "${XDG_CONFIG_HOME:-${HOME:-}/.config}/git/config" "${GIT_CONFIG_GLOBAL:-${HOME:-}/.gitconfig}"; do
    printf '[include]\n\tpath = "%s"\n' "${own//\\//}"
  done >"$config"
  printf '[safe]\n\tdirectory = *\n' >>"$config"
  export GIT_CONFIG_GLOBAL=$config
}

# For a mod in a submodule, the event's commits are those of the repository around it.
find_repository() {
  local above
  repository=${SOURCE:-.}
  [ -d "$repository" ] || repository=$(dirname -- "$repository")
  while above=$(in_repository rev-parse --show-superproject-working-tree 2>/dev/null) && [ -n "$above" ]; do
    repository=$above
  done
}

in_repository() {
  git -C "$repository" "$@"
}

has_commit() {
  in_repository rev-parse --verify --quiet --end-of-options "$1^{commit}" >/dev/null
}

refuse_the_base_of_a_pull_request() {
  [ "${GITHUB_EVENT_NAME:-}" = pull_request_target ] || return 0
  local head
  head=$(in_repository rev-parse HEAD 2>/dev/null) || head=$GITHUB_SHA
  [[ $head == "$PULL_HEAD" || ($head != "$GITHUB_SHA" && $head != "$EVENT_BASE") ]] ||
    refuse "Under pull_request_target the checkout holds the base branch, and none of the pull request. Run on pull_request instead, or give actions/checkout the pull request's head as its ref."
}

# Without "lfs: true", a checkout has only pointers.
pull_lfs_files() {
  local pull='if git lfs ls-files 2>/dev/null | grep -q "^[0-9a-f]* - "; then git lfs install --local --skip-repo && git lfs pull; fi'
  in_repository rev-parse --git-dir >/dev/null 2>&1 || return 0
  (cd "$repository" && sh -c "$pull" && git submodule --quiet foreach --recursive "$pull") || true
}

default_revision() {
  local parents
  read -ra parents <<<"$(in_repository cat-file commit HEAD | sed -n '2,3s/^parent //p' | tr '\n' ' ')"
  if [[ -n $PULL_HEAD && ${parents[1]:-} == "$PULL_HEAD" ]]; then
    # The checkout is the pull request merged into its base, which may have moved on since the event's.
    echo "${parents[0]}"
  elif [[ $EVENT_BASE =~ [^0] ]]; then
    echo "$EVENT_BASE"
  else
    # A new branch has no commit before its push.
    echo "${DEFAULT_BRANCH:+origin/$DEFAULT_BRANCH}"
  fi
}

# Fetches the revision, and history up to where it parted from the checkout. If that fails, ta-raster says what is missing.
fetch_revision() {
  local name=${AGAINST%...} depth=() more tips base
  name=${name%..}
  [ "$(in_repository rev-parse --is-shallow-repository)" != true ] || depth=(--depth=1)
  if ! has_commit "$name" && [[ $name =~ ^[[:alnum:]_][[:alnum:]_./-]*$ ]] &&
    fetch "$repository" ${depth[@]+"${depth[@]}"} origin "${name#origin/}"; then
    base=$(in_repository rev-parse FETCH_HEAD)
    AGAINST=$base${AGAINST#"$name"}
    name=$base
  fi
  for more in --deepen=1 --deepen=32 --unshallow; do
    [ "$(in_repository rev-parse --is-shallow-repository)" = true ] || break
    ! in_repository merge-base --end-of-options "$name" HEAD >/dev/null 2>&1 || break
    tips=("$(in_repository rev-parse HEAD)")
    ! has_commit "$name" || tips+=("$(in_repository rev-parse --verify --end-of-options "$name^{commit}")")
    fetch "$repository" "$more" origin "${tips[@]}" || true
  done
  base=$(in_repository merge-base --end-of-options "$name" HEAD 2>/dev/null) || base=$name
  [[ $AGAINST != *[^.].. ]] || base=$name
  ! has_commit "$base" || fetch_submodules "$repository" "$base"
}

fetch() {
  git -C "$1" fetch --quiet --no-tags --no-recurse-submodules "${@:2}"
}

# Gives each submodule that is checked out the commit that it had.
fetch_submodules() {
  local entry commit folder depth
  while IFS= read -rd '' entry; do
    [[ $entry == 160000* ]] || continue
    commit=${entry#160000 commit }
    commit=${commit%%$'\t'*}
    folder=$1/${entry#*$'\t'}
    [ -e "$folder/.git" ] || continue
    if ! git -C "$folder" cat-file -e "$commit" 2>/dev/null; then
      [ "$(git -C "$folder" rev-parse --is-shallow-repository)" = true ] && depth=--depth=1 || depth=
      fetch "$folder" ${depth:+"$depth"} origin "$commit" </dev/null || continue
    fi
    fetch_submodules "$folder" "$commit"
  done < <(git -C "$1" ls-tree -r -d -z --full-tree "$2")
}
