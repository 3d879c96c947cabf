# For a game's repository. Change the lines marked GAME, and set the repository variables
# LINKSOAK_REPOSITORY (owner/name) and LINKSOAK_REF (a tag or commit).
name: Link play

on:
  push:
  pull_request:
  schedule:
    - cron: "17 3 * * *"

permissions:
  contents: read

jobs:
  link:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 150
    steps:
      - uses: actions/checkout@v4

      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.LINKSOAK_REPOSITORY }}
          ref: ${{ vars.LINKSOAK_REF }}
          path: .linksoak

      - name: Build linksoak
        run: |
          .linksoak/scripts/setup build-command
          cmake -S .linksoak -B .linksoak/build -G Ninja -DLINKSOAK_ROMS=OFF -DLINKSOAK_VIEWER=OFF
          cmake --build .linksoak/build --target linksoak
          echo "$PWD/.linksoak/build" >> "$GITHUB_PATH"

      - name: Build the game
        run: apt-get install -y make && make # GAME: leave the symbols beside the ROM

      - name: Known cases
        run: linksoak test tests/link --out link-results # GAME: the folder of scenarios

      # Each workflow run has seeds of its own, and a re-run repeats them.
      - name: New cases
        env:
          BUDGET: ${{ github.event_name == 'schedule' && '1h' || '2m' }}
        run: >
          linksoak soak tests/link/play.yaml --swarm --seed "run-$GITHUB_RUN_ID"
          --budget "$BUDGET" --out link-results/soak

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: link-results
          path: link-results
