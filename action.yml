name: ta-raster
description: Checks a Total Annihilation mod's pictures against its goldens, or shows what a change did to them.

inputs:
  mode:
    description: >-
      check compares with the goldens. review compares with an earlier revision, and fails only if the change breaks
      something. lint reports what the game would drop, misdraw or crash on.
    default: check
  source:
    description: The mod's folder or archive. By default the config file's, or else the working directory.
    default: ""
  game:
    description: The folders or archives to lay beneath the source, one to a line.
    default: ""
  golden:
    description: For check, the folder of goldens. By default the config file's.
    default: ""
  against:
    description: For review, the revision. By default the pull request's base, or the commit before the push.
    default: ""
  args:
    description: More names and options, such as --strict. Quotes group words, and nothing is expanded.
    default: ""
  working-directory:
    description: Where to run, and so where ta-raster.json is looked for.
    default: .
  artifact-name:
    description: The name of the report's artifact. By default ta-raster-MODE, with a number in a matrix or for a second use.
    default: ""

outputs:
  status:
    description: The exit status. 0 is a pass, 1 a failure, and 2 means that it could not run.
    value: ${{ steps.run.outputs.status }}
  report:
    description: The folder that holds index.html, and for review changes.png. Empty if there is no report.
    value: ${{ steps.run.outputs.report }}
  artifact-name:
    description: The name under which the report was kept.
    value: ${{ steps.run.outputs.artifact-name }}

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v5
      with:
        node-version: 24
        package-manager-cache: false

    - name: Build ta-raster
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/build.sh"

    - name: Run ta-raster
      id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # An expression in the script itself would be run as code.
      env:
        MODE: ${{ inputs.mode }}
        SOURCE: ${{ inputs.source }}
        GAME: ${{ inputs.game }}
        GOLDEN: ${{ inputs.golden }}
        AGAINST: ${{ inputs.against }}
        ARGS: ${{ inputs.args }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        ARTIFACT_NAME: ${{ inputs.artifact-name }}
        JOB_INDEX: ${{ strategy.job-index }}
        JOB_TOTAL: ${{ strategy.job-total }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/run.sh"

    - name: Keep the report
      id: report
      if: ${{ !cancelled() && steps.run.outputs.report != '' }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ steps.run.outputs.artifact-name }}
        path: ${{ steps.run.outputs.report }}

    - name: Link the report
      if: ${{ !cancelled() && steps.report.outputs.artifact-url != '' }}
      shell: bash
      env:
        URL: ${{ steps.report.outputs.artifact-url }}
      run: printf '\n[Download the report](%s), and open its index.html.\n' "$URL" >>"$GITHUB_STEP_SUMMARY"
