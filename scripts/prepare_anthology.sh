#!/usr/bin/env bash
# Make a data folder of the anthology, with the dictionary and test set of another. One that exists is kept.
set -euo pipefail
if [ $# -ne 2 ]; then
    echo "usage: $0 data-bin/CLASSICAL data-bin/NEW" >&2
    exit 2
fi
[ ! -e "$2/dict.txt" ] || exit 0
stanzas=$(mktemp -d)
trap 'rm -rf "$stanzas"' EXIT

cat "$(dirname "$0")"/../examples/anthology/*.jsonl >"$stanzas/all.jsonl"
awk 'NR % 100 == 0' "$stanzas/all.jsonl" >"$stanzas/valid.jsonl"
tibpoem prepare "$stanzas/all.jsonl" -o "$2" --like "$1" --no-vectors --valid "$stanzas/valid.jsonl" --test "$1/test.jsonl"
