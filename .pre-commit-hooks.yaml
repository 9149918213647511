- id: wikitool-lint
  name: wikitool lint
  description: Fail on lint errors that are new since the published state.
  entry: wikitool lint --new
  language: python
  pass_filenames: false
  always_run: true
