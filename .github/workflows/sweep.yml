# A night's sweep on GitHub's own runners, for any repository to call: see docs/guides/nightly.md.
#
# Each suite, model and API level has a memory of its own. A branch starts from the default branch's,
# and a fork's is never used. Tonight becomes the baseline, unless a shard did not finish or every
# episode was an error. "Re-run failed jobs" repeats only that shard and the merge, for three days.
# The emulator is kept in the Actions cache; delete that entry to get a newer image. A private
# repository's runners have fewer cores, and may need more shards. Pass each secret by name, since
# `secrets: inherit` works only within one organisation.
name: sweep

on:
  workflow_call:
    inputs:
      suite:
        description: A YAML suite in your repository, androidworld or androidworld-easy.
        type: string
        required: true
      model:
        description: PROVIDER:NAME. Without one, only workflows and memory act.
        type: string
      workflows:
        description: A folder of functions, or a pack, in your repository.
        type: string
      apk:
        description: The path of an APK to install.
        type: string
      build:
        description: Shell commands that make the APK. They run once a night.
        type: string
      artifact:
        description: An artifact of an earlier job that holds the APK.
        type: string
      install:
        description: Shell commands that install AndroidWorld, before magnet is installed.
        type: string
      python:
        description: The Python of a prepared environment. Default is a new Python 3.11.
        type: string
      api:
        description: Android's API level.
        type: number
        default: 33
      shards:
        description: Runners to share the tasks. Default is 6 for AndroidWorld, and otherwise 1.
        type: number
      minutes:
        description: This long after its job began, a shard stops and hands in what it has.
        type: number
        default: 300
      min-success:
        description: From 0 to 1. Default is 0 for AndroidWorld, and otherwise 1.
        type: string
      max-cost:
        description: US dollars for the night's episodes, shared equally among the shards.
        type: number
      options:
        description: Further options of `magnet sweep`.
        type: string
      env:
        description: Lines of NAME=value for magnet, such as a provider's address.
        type: string
      name:
        description: Keeps apart the memory of two calls with the same suite, model and API level.
        type: string
      runs-on:
        description: The label of a Linux runner that is discarded after each job.
        type: string
        default: ubuntu-24.04
    secrets:
      OPENAI_API_KEY:
      ANTHROPIC_API_KEY:
      GEMINI_API_KEY:
      GOOGLE_API_KEY:
      DASHSCOPE_API_KEY:
      OPENROUTER_API_KEY:
      VLLM_API_KEY:
      OLLAMA_API_KEY:
      SUITE_SECRETS:
        description: Lines of NAME=value, for the suite's secrets.

permissions:
  contents: read
  actions: read # For the memory that an earlier night left.

# One night's memory is the next one's start.
concurrency:
  group: magnet-${{ github.ref }}-${{ inputs.suite }}-${{ inputs.model }}-${{ inputs.api }}-${{ inputs.name }}

defaults:
  run:
    shell: bash

env:
  INPUTS: ${{ toJSON(inputs) }}

jobs:
  prepare:
    runs-on: ${{ inputs.runs-on }}
    timeout-minutes: 180
    outputs:
      name: ${{ steps.plan.outputs.name }}
      shards: ${{ steps.plan.outputs.shards }}
      cache-key: ${{ steps.setup.outputs.cache-key || steps.plan.outputs.cache-key }}
      cache-paths: ${{ steps.plan.outputs.cache-paths }}
    steps:
      - &your-repository
        uses: actions/checkout@v5
        with:
          persist-credentials: false

      - &magnet
        name: Fetch the magnet that this workflow came with
        uses: actions/checkout@v5
        with:
          # Through JSON, because actionlint does not know these two properties yet.
          repository: ${{ fromJSON(toJSON(job)).workflow_repository }}
          ref: ${{ fromJSON(toJSON(job)).workflow_sha }}
          path: .magnet
          persist-credentials: false

      - &python
        uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Fetch the APK
        if: inputs.artifact
        uses: actions/download-artifact@v7
        with:
          name: ${{ inputs.artifact }}

      - name: Build the APK
        if: inputs.build
        env:
          COMMANDS: ${{ inputs.build }}
        run: bash -eo pipefail -c "$COMMANDS"

      - name: Check the inputs, and fetch the last night's memory
        id: plan
        env:
          GH_TOKEN: ${{ github.token }}
          DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        run: python .magnet/.ci/nightly/night.py plan

      - name: Give every shard the same memory and APK
        uses: actions/upload-artifact@v6
        with:
          name: ${{ steps.plan.outputs.name }}-start
          path: magnet-night/start
          retention-days: 3
          overwrite: true

      - name: Look for an emulator that is set up
        id: cached
        uses: actions/cache/restore@v5
        with:
          path: ${{ steps.plan.outputs.cache-paths }}
          key: ${{ steps.plan.outputs.cache-key }}
          lookup-only: true

      - name: Make room, and turn on KVM
        if: steps.cached.outputs.cache-hit != 'true'
        run: .magnet/.ci/nightly/hosted-runner

      - name: Fetch a set-up that an earlier night left unfinished
        if: steps.cached.outputs.cache-hit != 'true'
        uses: actions/cache/restore@v5
        with:
          path: ${{ steps.plan.outputs.cache-paths }}
          key: ${{ steps.plan.outputs.cache-key }}
          restore-keys: ${{ steps.plan.outputs.unfinished }}

      - name: Run your install step
        if: steps.cached.outputs.cache-hit != 'true' && inputs.install
        env:
          COMMANDS: ${{ inputs.install }}
        run: bash -eo pipefail -c "$COMMANDS"

      - name: Set up the emulator
        id: setup
        if: steps.cached.outputs.cache-hit != 'true'
        run: |
          python .magnet/.ci/nightly/night.py install
          python .magnet/.ci/nightly/night.py setup

      - name: Keep the emulator
        if: steps.cached.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: ${{ steps.plan.outputs.cache-paths }}
          key: ${{ steps.setup.outputs.cache-key }}

      - name: Upload the emulator's log
        if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: ${{ steps.plan.outputs.name }}-log
          path: ${{ runner.temp }}/data/magnet/emulators/*.log
          if-no-files-found: ignore
          retention-days: 14
          overwrite: true

  shard:
    needs: prepare
    runs-on: ${{ inputs.runs-on }}
    timeout-minutes: 360
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.prepare.outputs.shards) }}
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - name: Note the time, since setting up counts towards the job's limit
        run: echo "STARTED=$(date +%s)" >> "$GITHUB_ENV"

      - *your-repository
      - *magnet
      - *python

      - &start
        name: Fetch the night's memory and APK
        uses: actions/download-artifact@v7
        with:
          name: ${{ needs.prepare.outputs.name }}-start
          path: magnet-night/start

      - name: Make room, and turn on KVM
        run: .magnet/.ci/nightly/hosted-runner

      - name: Fetch the emulator
        id: cached
        uses: actions/cache/restore@v5
        with:
          path: ${{ needs.prepare.outputs.cache-paths }}
          key: ${{ needs.prepare.outputs.cache-key }}

      - name: Run your install step
        if: inputs.install
        env:
          COMMANDS: ${{ inputs.install }}
        run: bash -eo pipefail -c "$COMMANDS"

      - name: Install magnet
        run: python .magnet/.ci/nightly/night.py install

      - name: Set up the emulator, since the cache has lost it
        if: steps.cached.outputs.cache-hit != 'true'
        run: python .magnet/.ci/nightly/night.py setup

      - name: Sweep
        env: &keys
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          GEMINI_API_KEY: ${{ secrets.GEMINI_API_KEY }}
          GOOGLE_API_KEY: ${{ secrets.GOOGLE_API_KEY }}
          DASHSCOPE_API_KEY: ${{ secrets.DASHSCOPE_API_KEY }}
          OPENROUTER_API_KEY: ${{ secrets.OPENROUTER_API_KEY }}
          VLLM_API_KEY: ${{ secrets.VLLM_API_KEY }}
          OLLAMA_API_KEY: ${{ secrets.OLLAMA_API_KEY }}
          SUITE_SECRETS: ${{ secrets.SUITE_SECRETS }}
        run: python .magnet/.ci/nightly/night.py sweep

      - name: Hand in the shard
        if: always()
        uses: actions/upload-artifact@v6
        with:
          name: ${{ needs.prepare.outputs.name }}-part-${{ matrix.shard }}
          path: magnet-night/parts
          if-no-files-found: ignore
          retention-days: 3
          overwrite: true

      - name: Upload the emulator's log
        if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: ${{ needs.prepare.outputs.name }}-log-${{ matrix.shard }}
          path: ${{ runner.temp }}/data/magnet/emulators/*.log
          if-no-files-found: ignore
          retention-days: 14
          overwrite: true

  report:
    needs: [prepare, shard]
    if: ${{ !cancelled() && needs.prepare.result == 'success' }}
    runs-on: ${{ inputs.runs-on }}
    timeout-minutes: 180
    steps:
      - *your-repository
      - *magnet
      - *python
      - *start

      - name: Fetch the shards
        uses: actions/download-artifact@v7
        with:
          pattern: ${{ needs.prepare.outputs.name }}-part-*
          path: magnet-night/parts
          merge-multiple: true

      - name: Install magnet
        run: python -m pip install ./.magnet

      - name: Merge, learn and judge
        env: *keys
        run: python .magnet/.ci/nightly/night.py merge

      # An artifact, because a cache is dropped after a week, or when emulators crowd it out.
      - name: Keep memory and results for the next night
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: ${{ needs.prepare.outputs.name }}-memory
          path: magnet-night/start/carried
          if-no-files-found: ignore
          overwrite: true

      - name: Upload the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: ${{ needs.prepare.outputs.name }}-report
          path: magnet-night/report
          if-no-files-found: ignore
          retention-days: 14
          overwrite: true
