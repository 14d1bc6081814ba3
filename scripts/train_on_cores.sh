#!/usr/bin/env bash
# Train from a config in examples/ with one rank on each of several CPU cores. Run it again to resume.
# Ranks of one thread meet once an update; the threads of one rank would wait for each other at every operation.
set -euo pipefail
if [ $# -lt 2 ]; then
    echo "usage: $0 CORES CONFIG_NAME [HYDRA_OVERRIDE ...]" >&2
    exit 2
fi
root=$(realpath "$(dirname "$0")/..") cores=$1 config=$2 meeting=$(mktemp -d)
shift 2
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$meeting"' EXIT
# glibc's allocator takes a tenth of the time, and more as a long run fragments its heap.
tcmalloc=$(/sbin/ldconfig -p 2>/dev/null | awk '/libtcmalloc_minimal\.so/ {found = $NF} END {print found}') || true
export LD_PRELOAD=${LD_PRELOAD:-$tcmalloc}

for ((rank = 0; rank < cores; rank++)); do
    OMP_NUM_THREADS=1 fairseq-hydra-train --config-dir "$root/examples" --config-name "$config" \
        common.user_dir="$root/tibpoem_fairseq" common.cpu=true \
        distributed_training.{distributed_world_size="$cores",distributed_rank="$rank",distributed_no_spawn=true} \
        distributed_training.{distributed_backend=gloo,ddp_backend=legacy_ddp} \
        distributed_training.distributed_init_method="file://$meeting/ranks" "$@" &
done
for ((rank = 0; rank < cores; rank++)); do
    wait -n
done
