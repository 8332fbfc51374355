# Save as .gitlab-ci.yml, add the masked variable ANTHROPIC_API_KEY, and create a nightly pipeline schedule.
# Clear "Protect variable" when you add it, or merge requests from ordinary branches will not get the key.
.evals:
  image: python:3.13
  timeout: 30m
  variables:
    CLAUDE_EVALS_CACHE: .evals-cache
  before_script:
    - pip install -r requirements.txt
  artifacts:
    when: always
    paths: [out]
    reports:
      junit: out/gate.xml

change:
  extends: .evals
  rules:
    - if: $CI_MERGE_REQUEST_LABELS =~ /model-swap/
      variables:
        MARGIN: "0.05" # a model swap must be shown to lose no more than 5 points
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  cache:
    key: replies
    paths: [.evals-cache]
    when: always # the replies of a red build are paid for too
  script:
    # Exit code 100 says only that some cases failed. Whether too many did is for the gate to say.
    - claude-evals run evals/experiment.py --budget 2 -o out/run.jsonl -o out/report.html || [ $? -eq 100 ]
    - claude-evals gate out/run.jsonl --baseline evals/baseline.jsonl
      ${MARGIN:+--margin $MARGIN} --markdown out/gate.md --junit out/gate.xml

nightly:
  extends: .evals
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  cache:
    key: runs
    paths: [runs]
    when: always
  script:
    # Fresh replies, to catch a change that is not in the repository.
    - claude-evals run evals/experiment.py --no-cache --budget 2
      -o out/run.jsonl -o "runs/$CI_JOB_ID.jsonl" || [ $? -eq 100 ]
    - claude-evals history runs --plot out/trend.png -o out/history.csv
    - claude-evals gate out/run.jsonl --baseline evals/baseline.jsonl --markdown out/gate.md --junit out/gate.xml
