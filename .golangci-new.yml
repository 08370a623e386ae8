# Lints for the lines that are new or changed since the first release. Those of .golangci.yml hold everywhere.
version: "2"

run:
  build-tags: [skeindebug, gl, audio, editor]

issues:
  new-from-rev: a50200b
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: none
  enable: [lll]
  settings:
    lll:
      line-length: 120
      tab-width: 4
  exclusions:
    rules:
      - linters: [lll]
        source: '`[a-z]+:".*"`( //.*)?$' # a struct tag cannot be wrapped
