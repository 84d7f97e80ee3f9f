# For a runner of your own that has the emulator and AndroidWorld: see docs/guides/nightly.md.
name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      suite:
        type: choice
        options: [androidworld, androidworld-easy]
        default: androidworld

permissions:
  contents: read
  actions: read # For the memory that an earlier night left.

# One night's memory is the next one's start.
concurrency:
  group: nightly

defaults:
  run:
    shell: bash

jobs:
  sweep:
    if: vars.ANDROIDWORLD_PYTHON != ''
    runs-on: [self-hosted, linux]
    timeout-minutes: 720
    env:
      PYTHON: ${{ vars.ANDROIDWORLD_PYTHON }}
      SUITE: ${{ inputs.suite || 'androidworld' }}
      EMULATORS: ${{ vars.MAGNET_EMULATORS || '1' }}
      MIN_SUCCESS: ${{ vars.MAGNET_MIN_SUCCESS || '0' }}
      MAGNET_MODEL: ${{ vars.MAGNET_MODEL }}
      MAGNET_MAX_SWEEP_COST: ${{ vars.MAGNET_MAX_SWEEP_COST }}
      MAGNET_MEMORY: carried/memory
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - name: Install magnet beside AndroidWorld
        run: |
          "$PYTHON" -m pip install '.[androidworld]'

      # A score belongs to the model that earned it, so each model has a memory of its own.
      - name: Fetch the last night's memory and results
        env:
          GH_TOKEN: ${{ github.token }}
          DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        run: |
          name=memory-$(printf %s "$MAGNET_MODEL" | sha256sum | cut -c 1-8)
          echo "ARTIFACT=$name" >> "$GITHUB_ENV"
          "$PYTHON" .ci/nightly/earlier.py "$name" carried

      - name: Sweep
        id: sweep
        timeout-minutes: 690
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          GEMINI_API_KEY: ${{ secrets.GEMINI_API_KEY }}
          GOOGLE_API_KEY: ${{ secrets.GOOGLE_API_KEY }}
          DASHSCOPE_API_KEY: ${{ secrets.DASHSCOPE_API_KEY }}
          OPENROUTER_API_KEY: ${{ secrets.OPENROUTER_API_KEY }}
          VLLM_API_KEY: ${{ secrets.VLLM_API_KEY }}
          OLLAMA_API_KEY: ${{ secrets.OLLAMA_API_KEY }}
        run: |
          options=(--out night --min-success "$MIN_SUCCESS")
          for _ in $(seq "$EMULATORS"); do
            options+=(--device avd:magnet-androidworld)
          done
          if [ -f "carried/$SUITE.json" ]; then
            options+=(--baseline "carried/$SUITE.json")
          fi
          status=0
          "$PYTHON" -m magnet sweep "$SUITE" "${options[@]}" || status=$?
          # 0 and 1 are measurements. After a fault, the earlier night stays the baseline.
          if [ "$status" -le 1 ] && [ -f night/summary.json ]; then
            mkdir -p carried
            cp night/summary.json "carried/$SUITE.json"
          fi
          exit "$status"

      - name: Write the job summary
        if: always() && hashFiles('night/summary.md') != ''
        run: cat night/summary.md >> "$GITHUB_STEP_SUMMARY"

      # An artifact, because a cache is dropped after a week without use.
      - name: Keep memory and results for the next night
        if: always() && steps.sweep.outcome != 'skipped'
        uses: actions/upload-artifact@v6
        with:
          name: ${{ env.ARTIFACT }}
          path: carried
          if-no-files-found: ignore
          overwrite: true

      - name: Upload the report
        if: always() && hashFiles('night/run.json') != ''
        uses: actions/upload-artifact@v6
        with:
          name: report-${{ github.run_attempt }}
          path: night
          retention-days: 14
