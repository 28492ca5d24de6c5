repos:
  - repo: local
    hooks:
      - id: gherkinz-generate
        name: gherkinz generate --check
        entry: cargo run --quiet -- generate --check
        language: system
        pass_filenames: false
        always_run: true
