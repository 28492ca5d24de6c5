#!/usr/bin/env bash
# Makes a Markdown file the one gherkinz comment on a pull request: comment.sh FILE
# Needs curl and jq, and TOKEN, PULL_REQUEST, GITHUB_REPOSITORY and GITHUB_API_URL.
set -euo pipefail

# Each configuration in a repository keeps its own comment.
readonly marker="<!-- gherkinz${CONFIG:+ $CONFIG} -->"
readonly issues="repos/$GITHUB_REPOSITORY/issues"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# A header file keeps the token out of the list of processes.
printf 'Authorization: Bearer %s\n' "$TOKEN" > "$work/headers"

# api METHOD PATH [CURL OPTION...] prints the HTTP status, and leaves the body in $work/reply.
api() {
  curl --silent --show-error --max-time 60 --request "$1" "$GITHUB_API_URL/$2" "${@:3}" \
    --header "@$work/headers" --header 'Accept: application/vnd.github+json' \
    --output "$work/reply" --write-out '%{http_code}'
}

# A token that may not comment, such as a fork's, is no reason to fail the job.
require() {
  case $1 in
    2??) ;;
    403)
      echo "::notice title=gherkinz::This token may not comment, so the report is only in the job summary."
      exit 0
      ;;
    *)
      echo "::error title=gherkinz::The comment was not written: GitHub answered with status $1."
      exit 1
      ;;
  esac
}

# The job's own token belongs to no user, and comments as a bot.
login=
if [[ $(api GET user) == 200 ]]; then
  login=$(jq -r .login "$work/reply")
fi

id=
for ((page = 1; ; page++)); do
  require "$(api GET "$issues/$PULL_REQUEST/comments?per_page=100&page=$page")"
  id=$(jq -r --arg marker "$marker" --arg login "$login" '
    map(select(if $login == "" then .user.type == "Bot" else .user.login == $login end)
      | select(.body // "" | startswith($marker))) | first | .id // empty' "$work/reply")
  comments=$(jq length "$work/reply")
  [[ -z $id && $comments != 0 ]] || break
done

jq --raw-input --slurp --arg marker "$marker" '{body: ($marker + "\n" + .)}' "$1" > "$work/request"
body=(--header 'Content-Type: application/json' --data-binary "@$work/request")
if [[ -n $id ]]; then
  require "$(api PATCH "$issues/comments/$id" "${body[@]}")"
else
  require "$(api POST "$issues/$PULL_REQUEST/comments" "${body[@]}")"
fi
