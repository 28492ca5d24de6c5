- id: gherkinz-generate
  name: gherkinz generate --check
  description: Fails if a specification does not match its feature files
  entry: gherkinz generate --check
  language: rust
  pass_filenames: false
  # A commit that only deletes a file names none.
  always_run: true
- id: gherkinz-check
  name: gherkinz check
  description: Model checks every model
  entry: gherkinz check
  language: rust
  files: '(?i)(\.feature|\.tex|(^|/)gherkinz\.toml)$'
  pass_filenames: false
