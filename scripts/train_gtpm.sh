#!/usr/bin/env bash
# Train the three modules of `gtpm` and export them. Run it again to resume.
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
        distributed_training.distributed_world_size=1 ++task.precision=auto \
        hydra.run.dir="$runs/$1" checkpoint.save_dir="$runs/$1" "${@:2}"
}
train base task.data="$data" "$@"
tibpoem export "$runs/base/checkpoint_last.pt" -o "$runs/base-model" --no-fingerprint
"$root/scripts/prepare_anthology.sh" "$data" "$runs/data"
teach=(task.data="$runs/data" ++task.rehearse="$data" ++model.start_from="$runs/base-model" 'optimization.lr=[0.002]')
train wpm "${teach[@]}" task.poem_module=wpm ++task.rehearse_ratio=0.5 optimization.max_update=300 "$@"
# These two must still predict classical verse, which a network so small soon forgets.
for module in spm cpm; do
    train $module "${teach[@]}" task.poem_module=$module ++task.rehearse_ratio=6 optimization.max_update=2400 "$@"
done
tibpoem export "$runs"/{wpm,spm,cpm}/checkpoint_last.pt -o "$model" --int8 --metres 7 8 9 --samples 2 3 32
