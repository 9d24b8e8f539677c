#!/usr/bin/env bash
# An animation as a job array, with one frame for each task:
#
#   sbatch --array=0-239 --gpus=1 --time=60 frames.sh SCENE FOLDER [OPTION...]
#
# A task that is preempted or requeued goes on from its checkpoint, and one that nears its time limit requeues itself.
# Submitting it again renders only what is missing.
#SBATCH --job-name=angara-frames
#SBATCH --cpus-per-task=2
#SBATCH --requeue
#SBATCH --signal=B:USR1@90
#SBATCH --open-mode=append
set -eu
scene=$1 folder=$2 frame=$SLURM_ARRAY_TASK_ID

trap 'scontrol requeue "${SLURM_ARRAY_JOB_ID}_$frame"' USR1
# Slurm sends this to Angara too, and would kill it in the middle of its checkpoint if the script ended first.
trap : TERM

angara render "$scene" "${@:3}" --frames "$frame" -o "$folder/####.exr" --skip-existing \
    --checkpoint "$folder/####.film" --resume &
# A trap interrupts `wait`.
until wait $!; do
    status=$?
    kill -0 $! 2>/dev/null || exit "$status"
done
rm -f "$folder/$(printf %04d "$frame").film"
