name: bugbrief
description: Keep one short, quoted, sourced summary on each long issue.
branding:
  icon: align-left
  color: green

inputs:
  live:
    description: Set to true to post. Otherwise the comments are only shown in the log, unless `config` turns dry_run off.
    default: "false"
  config:
    description: A bot.toml in the workspace, with no `database` key. Without one, the defaults hold for this repository.
    default: ""
  token:
    description: A token that may read and write issues. The bot finds it in GITHUB_TOKEN and GH_ENTERPRISE_TOKEN.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        update-environment: false

    - id: source
      name: Fingerprint this version
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find pyproject.toml bot connectors migrations summarizer -type f -print0 | sort -z | xargs -0 cat | sha256sum)
        echo "digest=${digest:0:32}" >> "$GITHUB_OUTPUT"

    - id: program
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/bugbrief/program
        key: bugbrief-program-${{ runner.os }}-${{ runner.arch }}-${{ steps.python.outputs.python-version }}-${{ steps.source.outputs.digest }}

    - name: Install bugbrief and its text encoder
      if: steps.program.outputs.cache-hit != 'true'
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        program="$RUNNER_TEMP/bugbrief/program"
        "$PYTHON" -m venv "$program"
        # PyPI's torch would bring gigabytes of CUDA libraries.
        "$program/bin/pip" install --quiet --no-deps --index-url https://download.pytorch.org/whl/cpu torch
        "$program/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
        HF_HOME="$program/models" "$program/bin/bugbrief" summarize "$GITHUB_ACTION_PATH/examples/threads" > /dev/null

    # GitHub lets a run that a comment started read the cache, but not write it.
    - if: steps.program.outputs.cache-hit != 'true' && github.event_name != 'issue_comment'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/bugbrief/program
        key: ${{ steps.program.outputs.cache-primary-key }}

    # The database only saves work. With an old one or none, the bot finds its comment by author and marker.
    - id: state
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/bugbrief/state
        key: bugbrief-state-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: bugbrief-state-

    - id: run
      name: Run bugbrief
      shell: bash
      env:
        LIVE: ${{ inputs.live }}
        CONFIG: ${{ inputs.config }}
        GITHUB_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
        LOGIN: ${{ inputs.token == github.token && 'github-actions[bot]' || '' }}
      run: |
        export PATH="$RUNNER_TEMP/bugbrief/program/bin:$PATH" HF_HOME="${HF_HOME:-$RUNNER_TEMP/bugbrief/program/models}"
        config="$RUNNER_TEMP/bugbrief/state/bot.toml"
        mkdir -p "$(dirname "$config")"
        if [ -n "$CONFIG" ]; then
          cp -- "$CONFIG" "$config"
        else
          bugbrief init "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --kind github --login "$LOGIN" --config "$config" --force > /dev/null
        fi
        options=(--once --config "$config")
        if [ "$LIVE" = true ]; then options+=(--live); fi
        # The log quotes strangers, whose text must not pass for a command to the runner.
        pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
        echo "::stop-commands::$pause"
        trap 'bugbrief status --config "$config" || true; echo "::$pause::"' EXIT
        bugbrief run "${options[@]}"

    - if: always() && steps.run.outcome != 'skipped' && github.event_name != 'issue_comment'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/bugbrief/state
        key: ${{ steps.state.outputs.cache-primary-key }}
