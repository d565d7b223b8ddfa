# Pages depend on the whole workspace, and on deleted files too: so no file names, and always.
- id: system-model-check
  name: system-model check
  description: Fail if the design pages, the design notes or the design rules no longer hold.
  entry: system-model check --staged
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"

- id: system-model-generate
  name: system-model generate
  description: Bring the design pages up to date, and fail until they are staged.
  entry: system-model generate --staged
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
