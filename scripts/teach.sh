#!/usr/bin/env bash
# Teach the anthology to a base model, on a GPU or else on two cores, and export the result. Run it again to resume.
set -euo pipefail
if [ $# -lt 4 ]; then
    echo "usage: $0 BASE_MODEL_FOLDER data-bin/ITS_DATA CHECKPOINT_FOLDER MODEL_FOLDER [HYDRA_OVERRIDE ...]" >&2
    exit 2
fi
root=$(realpath "$(dirname "$0")/..") base=$(realpath "$1") classical=$(realpath "$2") run=$(realpath -m "$3") model=$4
shift 4

sizes=$(python -c 'import json, sys
config = json.load(sys.stdin)["networks"]["stanza"]["config"]
print(*(f"++model.{name}={size}" for name, size in config.items() if name != "dropout"))' <"$base/model.json")
if python -c 'import sys, torch; sys.exit(not torch.cuda.is_available())'; then
    train=(fairseq-hydra-train --config-dir "$root/examples" --config-name teach common.user_dir="$root/tibpoem_fairseq"
        distributed_training.distributed_world_size=1 dataset.{max_tokens=8192,num_workers=2} 'optimization.update_freq=[2]')
else
    train=("$root/scripts/train_on_cores.sh" 2 teach)
fi

"$root/scripts/prepare_anthology.sh" "$classical" "$run/data"
"${train[@]}" $sizes task.data="$run/data" task.rehearse="$classical" task.marks="$root/examples/marks/taught" \
    model.start_from="$base" hydra.run.dir="$run" checkpoint.save_dir="$run" "$@"
tibpoem export "$run/checkpoint_last.pt" -o "$model" --int8 --default-style lyric --metres 6 7 8 9 11 13 15 \
    --exemplary --marks "$root/examples/marks/held-out.jsonl" \
    --temperatures 0.4 0.85 0.85 --samples 1 48 192 --near-copy-cost 0.15 --stock-cost 0.55 --obvious-cost 60
