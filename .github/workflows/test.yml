name: test
on:
  push:
  pull_request:
  schedule:
    - cron: "23 4 * * 1" # An SDK can change while this repository does not.
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        target: [test, test-newest-sdks]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: make ${{ matrix.target }}
