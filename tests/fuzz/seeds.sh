#!/usr/bin/env bash
# usage: seeds.sh POLYKILN FOLDER. Makes a folder of seeds for each target, from our own examples,
# and beside that folder a dictionary of the words that the text parsers know.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
polykiln=$(realpath "$1")
mkdir -p "$2"/{gltf,svg,settings,scf,png,tpl,sprite,t3dm,letter}
mkdir -p "$2"/{n64,gx,superfx,n64-textures,gx-textures,clip,level}
cd "$2"

grep -oh '"[A-Za-z][A-Za-z0-9_-]*"' "$root"/src/import/*.c "$root/src/target/options.c" | sort -u >../words

scene=$root/tests/data/same_scene
examples=$root/examples
build() { "$polykiln" build -q --effort fast "$@"; }
texture() { "$polykiln" texture -q "$scene/cutout.png" "$@"; }

cp "$examples"/game/{pot,shadow}.glb "$examples/character.glb" "$scene/scene.glb" gltf
cp "$root/tests/fuzz/features.gltf" gltf
cp "$scene"/{cutout,packed}.png png
cp "$root"/tests/fuzz/*.svg svg
echo '<filepath="input" id="a" colfmt=9 palfmt=2 width=8 height=8 mipmap=yes minlod=0 maxlod=2 />
<filepath=input xsize=16 ysize=4 colfmt=14>' >scf/two.scf
# Every example of the settings in the manual.
awk '/^```/ { file = /json/ ? "settings/" ++count ".json" : ""; next } file { print >file }' \
    "$root"/docs/*.md

for pair in n64:n64 gx:gamecube; do
    folder=${pair%:*} console=${pair#*:}
    build "$examples/game/pot.glb" -t "$console" --collision -o "$folder/pot.bin"
    build "$scene/scene.glb" -t "$console" -o "$folder/scene.bin"
    build "$examples/character.glb" -t "$console" -o "$folder/character.bin"
    build "$examples/game/pot.glb" -t "$console" --no-zbuffer -o "$folder/painted.bin"
    build "$examples/game/pot.glb" -t "$console" --lods 3 -o "$folder/lods.bin"
    build "$examples/logo.glb" -t "$console" --chunks always -o "$folder/chunks.bin"
    build "$scene/scene.glb" -t "$console" --parts -o "$folder/parts.bin"
    texture -t "$console" --mips -o "$folder-textures/mips.bin"
done
build "$examples/game/pot.glb" -t n64 --microcode f3d -o n64/f3d.bin
build "$examples/game/pot.glb" -t n64 --microcode f3dex3 -o n64/f3dex3.bin
build "$examples/character.glb" -t n64 --clip-files -o clip/character.bin
build "$examples/game/pot.glb" -t n64 --bvh -o t3dm/pot.t3dm
build "$examples/game/pot.glb" -t n64 --bvh --collision -o level/pot.t3dm
build "$examples/character.glb" -t n64 -o t3dm/character.t3dm
{ printf SIDEFILE; cat t3dm/character.0.sdata; } >>t3dm/character.t3dm
build "$scene/scene.glb" -t n64 -o t3dm/scene.t3dm
sprites=(t3dm/*.sprite)
{ printf SIDEFILE; cat "${sprites[0]}"; } >>t3dm/scene.t3dm
build "$examples/game/pot.glb" -t snes -o superfx/pot.bin
build --text Ab -t snes -o superfx/text.bin
build --text A -t snes -o letter/a.letter
for format in cmpr c4 rgba8; do texture -t wii -f $format --mips -o tpl/$format.tpl; done
for format in ci4 rgba16; do texture -t n64 -f $format --mips -o sprite/$format.sprite; done
texture -t n64 --sprite-version 4 -o sprite/4.sprite
rm tpl/*.h t3dm/*.{sdata,sprite} clip/*.bin level/*.t3dm
