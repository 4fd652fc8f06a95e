# Relative paths are relative to this file. docs/configuration.md lists every key.
output: output
default: armnn

projects:
  armnn:
    sources:                      # tried in order: the Gitiles host was being retired in 2025
      - gitiles: https://review.mlplatform.org/plugins/gitiles/ml/armnn
      - git: https://github.com/ARM-software/armnn.git
    branch: gh-pages
    releases: {folder: "{release}"}
    rolling: latest               # the folder whose history blame and diffs follow
    blame: []                     # globs, as with --blame
    public: [include/*, delegate/*/include/*]    # the files that are its API

  demo:                           # a small C++ library's documentation, recorded: needs no network
    sources: [{cassette: cassettes/demo.warc}]
    branch: gh-pages
    releases: {folder: "{release}"}
    rolling: latest

http: {requests_per_second: 4, connections: 4, attempts: 6, timeout: 60}
