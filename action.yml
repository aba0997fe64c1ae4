name: tfbridge check
description: Checks that a project's generated files are current, and that a change breaks no published API.

inputs:
  directory:
    description: The folder that holds tfbridge.toml.
    default: .
  schema:
    description: A newer output of `terraform providers schema -json` to compare with.
  against:
    description: The Pulumi schema of the last release, against which changes are judged as breaking.

outputs:
  result:
    description: One of `current`, `stale`, `breaking` and `failed`. The step fails for all but the first.
    value: ${{ steps.check.outputs.result }}

# The revision of this action pins tfbridge's version: a release is downloaded, and any other revision is built.
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action" key
    - id: cache
      uses: actions/cache@v6
      with:
        path: ${{ runner.temp }}/tfbridge
        key: tfbridge-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.key }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action" install
    - id: check
      shell: bash
      env:
        DIRECTORY: ${{ inputs.directory }}
        SCHEMA: ${{ inputs.schema }}
        AGAINST: ${{ inputs.against }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action" check
