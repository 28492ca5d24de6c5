name: gherkinz
description: Checks a Gherkin model, and tells a pull request what changed in its behaviour
branding:
  icon: check-square
  color: green

inputs:
  base:
    description: The commit to compare with. The default needs a checkout with fetch-depth 2.
    default: HEAD^1
  config:
    description: The path of gherkinz.toml, if it is not at the top of the repository
    default: ""
  comment:
    description: Whether to keep a comment on the pull request
    default: "true"
  token:
    description: The token that writes the comment
    default: ${{ github.token }}
  binary:
    description: A gherkinz program to use. Without it, the action builds its own and caches it.
    default: ""

runs:
  using: composite
  steps:
    - id: sources
      if: inputs.binary == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.* askama.toml crates templates -type f | sort |
          git hash-object --stdin-paths | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"
    - id: cache
      if: inputs.binary == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/gherkinz
        key: gherkinz-${{ runner.os }}-${{ runner.arch }}-${{ steps.sources.outputs.hash }}
    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        rustup update stable --no-self-update
        cargo +stable install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/gherkinz"
    # Saved now, so that a model that fails its checks does not cost a build on every push.
    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/gherkinz
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/review.sh"
      env:
        GHERKINZ: ${{ inputs.binary || format('{0}/gherkinz/bin/gherkinz', runner.temp) }}
        BASE: ${{ inputs.base }}
        CONFIG: ${{ inputs.config }}
        PULL_REQUEST: ${{ inputs.comment == 'true' && github.event.pull_request.number || '' }}
        TOKEN: ${{ inputs.token }}
