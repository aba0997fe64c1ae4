# Both hooks run on every commit, since deleting a generated file is drift too.
- id: tfbridge-check
  name: tfbridge check
  description: Checks that the generated files are current. pre-commit builds tfbridge from this revision.
  entry: tfbridge check
  language: rust
  pass_filenames: false
  always_run: true

- id: tfbridge-check-installed
  name: tfbridge check
  description: Checks that the generated files are current, with the tfbridge that is on PATH.
  entry: tfbridge check
  language: system
  pass_filenames: false
  always_run: true
