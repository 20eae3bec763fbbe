name: Test

on:
  push:
    branches-ignore: [gh-pages]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.15"]
        dependencies: [highest]
        command: [test]
        include:
          - { os: ubuntu-latest, python: "3.14", dependencies: highest, command: test }
          - { os: ubuntu-latest, python: "3.11", dependencies: highest, command: test-wide }
          - { os: ubuntu-latest, python: "3.11", dependencies: lowest, command: test }
          - { os: ubuntu-latest, python: "3.11", dependencies: lowest, command: test-wide }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - name: Install a Korean font
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq fonts-nanum
      # Any command sets up .venv. The pins end with this step, since some tests run pip themselves.
      - name: Install the lowest versions that pyproject.toml allows
        if: matrix.dependencies == 'lowest'
        run: |
          python -m pip install uv
          # ipywidgets 7 needs the older front end, but 7.7.1 does not say so.
          echo 'jupyterlab-widgets<3' > "$RUNNER_TEMP/constraints.txt"
          python -m uv pip compile pyproject.toml --extra dev --resolution lowest-direct \
            --constraint "$RUNNER_TEMP/constraints.txt" > "$RUNNER_TEMP/lowest.txt"
          PIP_CONSTRAINT="$RUNNER_TEMP/lowest.txt" python start.py test-wide --version
      # Every runner has Chrome and npm. GitHub sets CI, so the browser tests and the check of the
      # JavaScript (ESLint, stale bundles) fail instead of skipping.
      - run: python start.py ${{ matrix.command }}
