version: 2
project_name: playhead

before:
  hooks:
    - sh -c 'mkdir -p completions && for shell in bash zsh fish; do go run ./cmd/playhead completion $shell > completions/playhead.$shell; done'
    - go run ./internal/bundle {{ .Version }} bundle

builds:
  - main: ./cmd/playhead
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    # The Go tool stamps the version itself, from the tag.
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files: [LICENSE, viewer/page/lib/LICENSES.txt, README.md, completions/*, docs/*, examples/carts/*, skills/playhead/*]

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: bundle/playhead.mcpb

release:
  draft: true
  extra_files:
    - glob: bundle/playhead.mcpb
    - glob: bundle/server.json
  github:
    owner: playhead-dev
    name: playhead
