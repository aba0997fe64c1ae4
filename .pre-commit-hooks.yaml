# Both hooks run on every commit, since deleting a generated file is drift too.
- id: tfbridge-check
  name: tfbridge check
  description: Checks that the generated files are current. It downloads this revision of tfbridge if it is a release, and else builds it.
  entry: scripts/hook
  language: script
  pass_filenames: false
  always_run: true

- id: tfbridge-check-installed
  name: tfbridge check
  description: Checks that the generated files are current, with the tfbridge that is on PATH.
  entry: tfbridge check
  language: system
  pass_filenames: false
  always_run: true
