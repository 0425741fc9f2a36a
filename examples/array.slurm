#!/usr/bin/env bash
# One study as an array of 16 jobs, and then their merger:
#
#   array=$(sbatch --parsable array.slurm)
#   sbatch --dependency="afterany:$array" --wrap 'taumix merge part-*.json --out study.json --plot study.html'
#
# A job that runs out of time has saved its work. Submit it again with, say, --array=3,7.
#
#SBATCH --array=0-15
#SBATCH --gpus=1
#SBATCH --cpus-per-task=4
#SBATCH --time=01:00:00

# With exec, Slurm's SIGTERM reaches taumix itself.
exec taumix scale coloring --graph 'torus:{L}x{L}' --colors 9 --over L=8..256:x2 \
  --shard "$SLURM_ARRAY_TASK_ID/16" --out "part-$SLURM_ARRAY_TASK_ID.json"
