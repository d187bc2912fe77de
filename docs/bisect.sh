#!/bin/sh
# For git bisect run: finds the commit from which a game no longer gives a known log.
#
#   git bisect run sh bisect.sh GOLDEN 'BUILD COMMAND' GAME [ARGUMENT...]
#
# Keep this file and the golden log outside the work tree, which bisecting changes.
golden=$1 build=$2
shift 2

sh -c "$build" || exit 125 # git skips a commit that does not build

dandy repeat --runs 2 --golden "$golden" -- "$@"
status=$?
[ "$status" -le 1 ] || exit 125 # nor does one that leaves no log say anything
exit "$status"
