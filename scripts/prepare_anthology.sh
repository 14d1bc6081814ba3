#!/usr/bin/env bash
# Make a data folder of the anthology, with the dictionary and test set of another. One that exists is kept.
set -euo pipefail
if [ $# -ne 2 ]; then
    echo "usage: $0 data-bin/CLASSICAL data-bin/NEW" >&2
    exit 2
fi
[ ! -e "$2/dict.txt" ] || exit 0
anthology=$(dirname "$0")/../examples/anthology valid=$(mktemp --suffix .jsonl)
trap 'rm -f "$valid"' EXIT

awk 'NR % 100 == 0' "$anthology"/*.jsonl >"$valid"
tibpoem prepare "$anthology" -o "$2" --like "$1" --no-vectors --valid "$valid" --test "$1/test.jsonl"
