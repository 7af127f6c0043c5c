# A workflow for your SDK's repository. Copy it to .github/workflows/, set the repository variable
# ONCEPLANE_GIT_URL, and put your own test command after the --.
name: Retry safety
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: '1.26'
      - name: Install Onceplane
        env:
          GIT_URL: ${{ vars.ONCEPLANE_GIT_URL }}
        run: |
          git clone --depth 1 "$GIT_URL" "$RUNNER_TEMP/onceplane"
          go -C "$RUNNER_TEMP/onceplane" install ./cmd/onceplane
      - name: Check the client's retries
        run: onceplane check --junit retries.xml --html retries.html -- ./smoke-test.sh
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: retries
          path: retries.*
