#!/usr/bin/env bash
# Train the three modules of `gtpm`, on a GPU if there is one, and export them. Run it again to resume.
# A CPM, which has the hardest task, learns the corpus. Each module starts from it, and is taught the anthology.
set -euo pipefail
if [ $# -lt 3 ]; then
    echo "usage: $0 data-bin/NAME CHECKPOINT_FOLDER MODEL_FOLDER [HYDRA_OVERRIDE ...]" >&2
    exit 2
fi
root=$(realpath "$(dirname "$0")/..") data=$(realpath "$1") runs=$(realpath -m "$2") model=$3
shift 3

train() {
    fairseq-hydra-train --config-dir "$root/examples" --config-name fast common.user_dir="$root/tibpoem_fairseq" \
        dataset.max_tokens=16384 dataset.num_workers=3 'optimization.update_freq=[1]' \
        checkpoint.save_interval_updates=2000 distributed_training.distributed_world_size=1 \
        hydra.run.dir="$runs/$1" checkpoint.save_dir="$runs/$1" "${@:2}"
}
train base task.data="$data" optimization.max_update=4000 "$@"
tibpoem export "$runs/base/checkpoint_last.pt" -o "$runs/base-model" --no-fingerprint
"$root/scripts/prepare_anthology.sh" "$data" "$runs/data"
for module in wpm spm cpm; do
    train $module task.data="$runs/data" task.poem_module=$module ++task.rehearse="$data" \
        ++model.start_from="$runs/base-model" ++model.dropout=0.1 'optimization.lr=[0.002]' \
        optimization.max_update=$([ $module = wpm ] && echo 300 || echo 800) "$@"
done
tibpoem export "$runs"/{wpm,spm,cpm}/checkpoint_last.pt -o "$model" --int8 --metres 7 8 9 --samples 2 3 32
