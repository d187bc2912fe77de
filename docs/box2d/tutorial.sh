#!/bin/sh
# Finds a real desync in Box2D, as docs/your-engine.md tells it, and fails if a
# step gives another answer. It needs dandy on PATH, a C++ compiler and Box2D
# 2.4 (libbox2d-dev on Debian and Ubuntu).
set -eu
source=$(cd "$(dirname "$0")" && pwd)/pile.cpp
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# expect STATUS PATTERN COMMAND... runs a command, which must exit so and print a line that matches.
expect() {
	want=$1 pattern=$2
	shift 2
	printf '\n$ %s\n' "$*"
	"$@" >report && status=0 || status=$?
	cat report
	if [ "$status" != "$want" ] || ! grep -Eq "$pattern" report; then
		echo "tutorial: expected exit status $want and a line like: $pattern" >&2
		exit 1
	fi
}

"${CXX:-c++}" -O1 -o pile "$source" -lbox2d

# Box2D repeats itself exactly when it is given the same calls in the same order.
expect 0 '^Equal' dandy repeat -- ./pile 1 bodies

./pile 1 hashes >1.txt
./pile 2 hashes >2.txt
expect 1 '^Diverged at frame [1-9][0-9]*: hash is' dandy diff 1.txt 2.txt
frame=$(sed -n 's/^Diverged at frame \([0-9]*\).*/\1/p' report)

./pile 1 bodies >1.jsonl
./pile 2 bodies >2.jsonl
expect 1 "^Diverged at frame $frame: crate_[0-9]+\.(x|y|angle) is" dandy diff 1.jsonl 2.jsonl

# It is no rounding noise that a tolerance could hide.
expect 1 '^Diverged' dandy diff 1.jsonl 2.jsonl --tolerance 0.5

expect 0 '^Equal: all 8 runs' dandy repeat --runs 8 --junit determinism.xml -- ./pile '{run}' bodies sorted

# A golden log holds every later run to it, and nothing may go missing from either.
./pile 1 bodies sorted >golden.jsonl
expect 0 '^Equal' dandy repeat --runs 2 --golden golden.jsonl -- ./pile 2 bodies sorted
grep -v '"crate_7"' golden.jsonl >lacking.jsonl
expect 1 'crate_7 exists in B and not in A' dandy repeat --runs 2 --out kept --golden lacking.jsonl -- ./pile 2 bodies sorted
