#!/usr/bin/env bash
# Runs whole_shot.py in a window, with a fresh user folder. Build the zip first: python tools/run.py build
set -euo pipefail
cd "$(dirname "$0")/../.."
shared=../shared folder=out/whole-shot
if [ ! -x $shared/tools/blender-window ]; then
  echo "Skipped: the shot needs the rigs, the map, the capture and the window of $shared"
  exit
fi
# The window sees nothing outside the checkout.
rm -rf $folder && mkdir -p $folder/user
cp dist/personae-*-linux_x64.zip $folder/personae.zip
cp $shared/data/{osm/seattle_northgate.osm,bvh/cmu_12_01_walk.bvh} $folder
cp $shared/data/rigs/{makehuman_default.glb,rocketbox_male_bip01.fbx,quaternius_male_ue_names.glb} $folder
# It is drawn in software, so a small window and no idle threads save much of the time.
exec $shared/tools/blender-window \
  env BLENDER_USER_RESOURCES="$PWD/$folder/user" OPENBLAS_NUM_THREADS=1 LP_NUM_THREADS=0 \
  blender --factory-startup --threads 1 --window-geometry 0 0 1100 640 --enable-event-simulate --python-exit-code 1 \
  --python tests/window/whole_shot.py
