#!/usr/bin/env bash
# Take the anthology through fairseq-preprocess, fairseq-train and fairseq-interactive, to a small poet of your own.
# Run it again to resume. TOPIC is what it writes on, STANZAS other stanzas to learn from, and UPDATES how long.
set -euo pipefail
if [ $# -lt 1 ] || [[ $1 == -* ]]; then
    echo "usage: $0 OUTPUT_FOLDER [FAIRSEQ_TRAIN_OPTION ...]" >&2
    exit 2
fi
root=$(realpath "$(dirname "$0")/..") output=$1 updates=${UPDATES:-600}
shift
plugin=(--user-dir "$root/tibpoem_fairseq" --task tibetan_poem)
export PYTHONWARNINGS=ignore

# `prepare` splits the stanzas, writes them as rows of symbols, and runs fairseq-preprocess on those.
[ -d "$output/data-bin" ] || tibpoem prepare "${STANZAS:-$root/examples/anthology}" -o "$output/data-bin"

fairseq-train "$output/data-bin" "${plugin[@]}" --poem-module stanza --topic-share 0.9 --precision auto \
    --arch stanza_transformer --embed-dim 128 --layers 3 --ffn-dim 384 --pair-rows 16384 --pair-dim 32 --dropout 0.1 \
    --criterion syllable_cross_entropy --optimizer muon --lr 0.006 --max-tokens 3072 --required-batch-size-multiple 1 \
    --lr-scheduler polynomial_decay --warmup-updates 20 --total-num-update "$updates" --max-update "$updates" \
    --distributed-world-size 1 --num-workers 0 --log-format simple --log-interval 50 \
    --save-dir "$output" --no-epoch-checkpoints "$@" | sed -un 's/.*| \(train_inner\|valid\) | //p' >&2

printf '%s\n' "${TOPIC:-ཟླ་བ}" |
    fairseq-interactive "$output/data-bin" "${plugin[@]}" --path "$output/checkpoint_last.pt" \
        2> >(grep -Ev '^(INFO|DEBUG):' >&2) |
    awk -F '\t' '/^D-/ { poem = $3 } END { gsub(/ ། /, " །\n", poem); print poem; exit poem == "" }'
