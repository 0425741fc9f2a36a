name: CI
on: [push, pull_request]

jobs:
  ci:
    runs-on: ubuntu-latest
    container: gcc:16
    timeout-minutes: 45
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends pipx
      - run: PIPX_BIN_DIR=/usr/local/bin pipx install "cmake>=4.4"
      - uses: actions/checkout@v4
      - run: .ci/run
