#!/usr/bin/env bash
# One frame over several nodes, each of which renders on all of its GPUs:
#
#   sbatch --nodes=4 --gpus-per-node=8 one-frame.sh SCENE IMAGE [OPTION...]
#
# The checkpoint stays beside the image. A requeued job goes on from it, and so does a new one with a higher --spp.
#SBATCH --job-name=angara-frame
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --requeue
#SBATCH --open-mode=append
set -eu
scene=$1 image=$2

# The script must outlast the ranks, which write the checkpoint when Slurm stops them.
trap : TERM
srun --mpi=pmix --kill-on-bad-exit --cpu-bind=none \
    angara-mpi render "$scene" "${@:3}" -o "$image" --checkpoint "${image%.*}.film" --resume
