name: Models

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write

# A slow run must not overwrite the comment of a later one.
concurrency:
  group: models-${{ github.ref }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: ./
