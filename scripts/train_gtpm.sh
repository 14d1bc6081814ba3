#!/usr/bin/env bash
# Train the three modules of `gtpm` and export them. Run it again to resume.
# CPM has the hardest task, so it trains first and the other two start from its weights.
set -euo pipefail
if [ $# -lt 3 ]; then
    echo "usage: $0 data-bin/NAME CHECKPOINT_FOLDER MODEL_FOLDER [HYDRA_OVERRIDE ...]" >&2
    exit 2
fi
root=$(realpath "$(dirname "$0")/..") data=$(realpath "$1") runs=$(realpath -m "$2") model=$3
shift 3

train() {
    fairseq-hydra-train --config-dir "$root/examples" --config-name fast common.user_dir="$root/tibpoem_fairseq" \
        task.data="$data" task.poem_module="$1" hydra.run.dir="$runs/$1" checkpoint.save_dir="$runs/$1" "${@:2}"
}
from_cpm=(checkpoint.finetune_from_model="$runs/cpm/checkpoint_last.pt" 'optimization.lr=[0.002]')
train cpm "$@"
train spm "${from_cpm[@]}" common.seed=2 optimization.max_update=500 "$@"
train wpm "${from_cpm[@]}" common.seed=3 optimization.max_update=300 "$@"
tibpoem export "$runs"/{wpm,spm,cpm}/checkpoint_last.pt -o "$model" --int8 --metres 7 8 9 --samples 2 3 32
