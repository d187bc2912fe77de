#!/bin/sh
# Starts a game as launchers do: with a banner, a scratch file and a pipeline.
set -e
scratch=$(mktemp)
echo "started as $$ on $(date)" >"$scratch"
"$@" | cat
rm "$scratch"
