# Pages depend on the whole workspace, and on deleted files too: so no file names, and always.
- id: system-model-check
  name: system-model check
  description: Fail if the design pages, the design notes or the design rules no longer hold.
  entry: system-model check
  language: python
  pass_filenames: false
  always_run: true

- id: system-model-generate
  name: system-model generate
  description: Bring the design pages up to date.
  entry: system-model generate
  language: python
  pass_filenames: false
  always_run: true
