name: rook
description: Search an HTTP app for business-logic bugs, check saved regressions, or merge shards

inputs:
  command:
    description: run (search), verify (the saved regressions) or merge (this workflow run's shards)
    default: run
  path:
    description: The project's folder
    default: .
  shard:
    description: I/N, for the I-th of N parts of a search
    default: ""
  sandbox:
    description: docker, bwrap or none; by default the best that works
    default: ""
  args:
    description: More arguments, split at white space, or one a line if there are several lines
    default: ""
  name:
    description: Starts the names of the artifacts, and tells one project's shards from another's
    default: rook
  fail:
    description: Whether an exit code other than 0 fails the step; by default, unless it is a shard
    default: ""
  sarif:
    description: "Whether to upload the findings to code scanning; needs `security-events: write`"
    default: "false"
  binary:
    description: A rook to use, in place of building one
    default: ""

outputs:
  exit-code:
    description: 0 every rule held, 1 a rule is broken, 2 the run proves nothing
    value: ${{ steps.rook.outputs.exit-code }}
  reports:
    description: The folder that holds the reports
    value: ${{ steps.rook.outputs.reports }}

# Inputs reach the scripts only as variables: pasted into one, they could run as code.
runs:
  using: composite
  steps:
    - id: source
      if: inputs.binary == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/source-hash.sh"'

    - if: inputs.binary == ''
      uses: actions/cache@v4
      with:
        path: ~/.cache/ccache
        key: rook-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
        restore-keys: rook-${{ runner.os }}-${{ runner.arch }}-

    - if: inputs.binary == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/build.sh"'

    - if: inputs.command != 'merge' && inputs.sandbox != 'none' && inputs.sandbox != 'docker'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/allow-sandbox.sh"'

    - if: inputs.command == 'merge'
      uses: actions/download-artifact@v4
      with:
        pattern: ${{ inputs.name }}-shard-*
        path: ${{ runner.temp }}/${{ inputs.name }}-shards

    - id: rook
      shell: bash
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_SANDBOX: ${{ inputs.sandbox }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_FAIL: ${{ inputs.fail }}
        INPUT_BINARY: ${{ inputs.binary }}
      run: '"$GITHUB_ACTION_PATH/run.sh"'

    - if: always() && steps.rook.outputs.reports != ''
      uses: actions/upload-artifact@v4
      with:
        name: ${{ steps.rook.outputs.artifact }}
        path: ${{ steps.rook.outputs.reports }}
        overwrite: true

    - if: always() && steps.rook.outputs.reports != '' && inputs.sarif == 'true'
      uses: github/codeql-action/upload-sarif@v3
      with:
        sarif_file: ${{ steps.rook.outputs.reports }}/report.sarif
