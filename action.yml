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
  token:
    description: A token that may read and write issues. The bot finds it in GITHUB_TOKEN and GH_ENTERPRISE_TOKEN.
    default: ${{ github.token }}
  llm-url:
    description: An OpenAI-compatible endpoint, to which the threads are then sent. With it, no torch is installed.
  llm-model:
    description: The model's name at that endpoint.
  llm-token:
    description: The endpoint's API key, from a secret. The bot finds it in LLM_API_KEY.
  llm-context:
    description: The tokens that the endpoint takes in one request.
  llm-parallel:
    description: The requests that are sent at once.
  llm-timeout:
    description: The seconds to wait for an answer.
  llm-daily-tokens:
    description: No request is sent past this cap.
  llm-send-restricted:
    description: Set to true to send a private repository's issues there too.
  llm-options:
    description: Further fields of each request, as a TOML table such as { reasoning_effort = "low" }.

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        update-environment: false

    - id: setup
      name: Fingerprint this version
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        cd "$GITHUB_ACTION_PATH"
        parts=(pyproject.toml constraints.txt action bot connectors migrations summarizer)
        # An install links to its Python, whose path holds its version.
        digest=$({ echo "$PYTHON"; find "${parts[@]}" -name __pycache__ -prune -o -type f -print0 | sort -z | xargs -0 cat; } | sha256sum)
        # Outside /opt/hostedtoolcache, as on a self-hosted runner, this Python does not find its own libpython.
        {
          echo "key=$RUNNER_OS-$RUNNER_ARCH-${digest:0:32}"
          echo "libraries=${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        } >> "$GITHUB_OUTPUT"

    # Most runs make no summary, and need only this small install.
    - id: light
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/bugbrief/light
        key: bugbrief-light-${{ steps.setup.outputs.key }}

    - name: Install what polling needs
      if: steps.light.outputs.cache-hit != 'true'
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        LD_LIBRARY_PATH: ${{ steps.setup.outputs.libraries }}
      run: '"$GITHUB_ACTION_PATH/action/install" light'

    # GitHub lets a run that a comment started read the cache, but not write it.
    - if: steps.light.outputs.cache-hit != 'true' && github.event_name != 'issue_comment'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/bugbrief/light
        key: ${{ steps.light.outputs.cache-primary-key }}

    # The database only saves work. With an old one or none, the bot finds its comment by author and marker.
    - id: state
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/bugbrief/state
        key: bugbrief-state-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: bugbrief-state-

    - id: config
      name: Write the config
      shell: bash
      env:
        LD_LIBRARY_PATH: ${{ steps.setup.outputs.libraries }}
        CONFIG: ${{ inputs.config }}
        LOGIN: ${{ inputs.token == github.token && 'github-actions[bot]' || '' }}
        LLM_URL: ${{ inputs.llm-url }}
        LLM_MODEL: ${{ inputs.llm-model }}
        LLM_API_KEY: ${{ inputs.llm-token }}
        LLM_CONTEXT: ${{ inputs.llm-context }}
        LLM_PARALLEL: ${{ inputs.llm-parallel }}
        LLM_TIMEOUT: ${{ inputs.llm-timeout }}
        LLM_DAILY_TOKENS: ${{ inputs.llm-daily-tokens }}
        LLM_SEND_RESTRICTED: ${{ inputs.llm-send-restricted }}
        LLM_OPTIONS: ${{ inputs.llm-options }}
      run: |
        bin="$RUNNER_TEMP/bugbrief/light/bin" config="$RUNNER_TEMP/bugbrief/state/bot.toml"
        mkdir -p "$(dirname "$config")"
        if [ -n "$CONFIG" ]; then
          cp -- "$CONFIG" "$config"
        else
          "$bin/bugbrief" init "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --kind github --login "$LOGIN" --config "$config" --force > /dev/null
        fi
        reader=$("$bin/python" -I "$GITHUB_ACTION_PATH/action/configure.py" "$config")
        echo "reader=$reader" >> "$GITHUB_OUTPUT"

    - id: poll
      name: Poll
      shell: bash
      env:
        LD_LIBRARY_PATH: ${{ steps.setup.outputs.libraries }}
        LIVE: ${{ inputs.live }}
        GITHUB_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
      run: '"$GITHUB_ACTION_PATH/action/run" light'

    - id: reader
      if: steps.poll.outputs.unfinished == 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/bugbrief/${{ steps.config.outputs.reader }}
        key: bugbrief-${{ steps.config.outputs.reader }}-${{ steps.setup.outputs.key }}

    - id: install
      name: Install the reader
      if: steps.poll.outputs.unfinished == 'true' && steps.reader.outputs.cache-hit != 'true'
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        LD_LIBRARY_PATH: ${{ steps.setup.outputs.libraries }}
        READER: ${{ steps.config.outputs.reader }}
      run: '"$GITHUB_ACTION_PATH/action/install" "$READER"'

    - if: steps.install.outcome == 'success' && github.event_name != 'issue_comment'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/bugbrief/${{ steps.config.outputs.reader }}
        key: ${{ steps.reader.outputs.cache-primary-key }}

    - name: Summarize
      if: steps.poll.outputs.unfinished == 'true'
      shell: bash
      env:
        LD_LIBRARY_PATH: ${{ steps.setup.outputs.libraries }}
        LIVE: ${{ inputs.live }}
        GITHUB_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
        LLM_API_KEY: ${{ inputs.llm-token || env.LLM_API_KEY }}
        READER: ${{ steps.config.outputs.reader }}
      run: '"$GITHUB_ACTION_PATH/action/run" "$READER"'

    - if: always() && steps.poll.outcome != 'skipped' && github.event_name != 'issue_comment'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/bugbrief/state
        key: ${{ steps.state.outputs.cache-primary-key }}
