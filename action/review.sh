#!/usr/bin/env bash
# Runs `diff`, `generate --check` and `check`, and reports them as annotations, as the job summary
# and, if PULL_REQUEST is set, as a comment. action.yml sets the variables.
set -euo pipefail

# GitHub takes 65,536 characters in a comment, and comment.sh adds a marker.
readonly MAX_COMMENT_BYTES=65000
readonly MAX_MESSAGE_LINES=60

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
failed=0

gherkinz() {
  "$GHERKINZ" "$@" ${CONFIG:+--config "$CONFIG"}
}

# A failure with no report of its own: its title, and the file that holds its messages.
failure() {
  printf '### ❌ %s\n\n' "$1"
  head -n "$MAX_MESSAGE_LINES" "$2" | sed 's/^/    /'
  echo
}

# Writes a command's report to $work/COMMAND.md, prints its annotations, and gives its status.
report() {
  local status=0
  gherkinz "$@" --format markdown > "$work/$1.md" 2> "$work/messages" || status=$?
  [[ -s $work/$1.md ]] || failure "gherkinz $1" "$work/messages" > "$work/$1.md"
  gherkinz "$@" --format github || true
  return "$status"
}

# A change is for the reviewer to judge, and so is an undecided comparison (3).
report diff --base "$BASE" || (($? == 3)) || failed=1

if gherkinz generate --check > "$work/messages" 2>&1; then
  printf '### ✅ gherkinz generate\n\nThe specifications are up to date.\n\n'
else
  failed=1
  cat "$work/messages" >&2
  failure "gherkinz generate" "$work/messages"
fi > "$work/generate.md"

report check || failed=1

cat "$work"/{diff,generate,check}.md >> "$GITHUB_STEP_SUMMARY"

if [[ -n ${PULL_REQUEST:-} ]]; then
  comment=$work/comment.md
  cat "$work"/{diff,generate,check}.md > "$comment"
  for kept in diff none; do
    (($(wc -c < "$comment") > MAX_COMMENT_BYTES)) || break
    for part in diff generate check; do
      if [[ $part == "$kept" ]]; then cat "$work/$part.md"; else grep '^### ' "$work/$part.md"; fi
    done > "$comment"
    printf '\n_Details were left out to fit a comment. The job summary has them._\n' >> "$comment"
  done
  bash "$(dirname "$0")/comment.sh" "$comment" || failed=1
fi
exit "$failed"
