# Save as .github/workflows/evals.yml, and add the secret ANTHROPIC_API_KEY.
name: Evals

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]
  push:
    branches: [main] # pull requests can read only their own cache and the default branch's
  schedule:
    - cron: "17 2 * * *"

permissions:
  contents: read

env:
  CLAUDE_EVALS_CACHE: .evals-cache

jobs:
  change:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Install
        run: pip install -r requirements.txt
      - uses: actions/cache/restore@v6
        with:
          path: .evals-cache
          key: replies-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: replies-
      - name: Run
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        # Exit code 100 says only that some cases failed. Whether too many did is for the gate to say.
        run: claude-evals run evals/experiment.py --budget 2 -o out/run.jsonl -o out/report.html || [ $? -eq 100 ]
      - name: Gate
        env: # a model swap must be shown to lose no more than 5 points
          MARGIN: ${{ contains(github.event.pull_request.labels.*.name, 'model-swap') && '0.05' || '' }}
        run: >-
          claude-evals gate out/run.jsonl --baseline evals/baseline.jsonl
          ${MARGIN:+--margin $MARGIN}
          --markdown out/gate.md --junit out/gate.xml
      - name: Summary
        if: ${{ !cancelled() && hashFiles('out/gate.md') != '' }}
        run: cat out/gate.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v6
        if: always() # the replies of a red build are paid for too
        with:
          path: .evals-cache
          key: replies-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: evals
          path: out

  nightly:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Install
        run: pip install -r requirements.txt
      - uses: actions/cache/restore@v6
        with:
          path: runs
          key: runs-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: runs-
      - name: Run
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        # Fresh replies, to catch a change that is not in the repository.
        run: |
          claude-evals run evals/experiment.py --no-cache --budget 2 \
            -o out/run.jsonl -o "runs/$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT.jsonl" || [ $? -eq 100 ]
      - name: Trend
        run: claude-evals history runs --plot out/trend.png -o out/history.csv
      - name: Gate
        run: >-
          claude-evals gate out/run.jsonl --baseline evals/baseline.jsonl
          --markdown out/gate.md --junit out/gate.xml
      - name: Summary
        if: ${{ !cancelled() && hashFiles('out/gate.md') != '' }}
        run: cat out/gate.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v6
        if: always()
        with:
          path: runs
          key: runs-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: evals
          path: out
