#!/usr/bin/env bash
# archive.sh VERSION: packs the build into cli/target/hocket-VERSION.tar.gz. Maven calls this once the jars are made.
# The archive is laid out like the checkout, but for lib, so one script serves both.
set -euo pipefail
hocket_root=$(readlink -f -- "$(dirname -- "${BASH_SOURCE[0]}")/..")
cd "$hocket_root"
source scripts/toolchain.sh
source scripts/build.sh
read_class_paths || fail "Hocket is not built"

name=hocket-$1
stage=cli/target/archive/$name
rm -rf cli/target/archive
mkdir -p "$stage"/{bin,lib,share/bash-completion/completions}
cp -R --parents hocket scripts/{toolchain,installed,aot,warm}.sh bench/peers examples/*.java docs \
    README.md LICENSE THIRD-PARTY.md "$stage"
ln -s ../hocket "$stage/bin/hocket"
cp "$JVM_OPTIONS_FILE" "$stage/lib"
HOCKET_BUILD=never ./hocket completion >"$stage/share/bash-completion/completions/hocket"

# Copies the jars of a class path, and prints it by their names alone.
add_jars() {
    local jars IFS=:
    read -ra jars <<<"$1"
    cp -- "${jars[@]}" "$stage/lib"
    echo "${jars[*]##*/}"
}
{
    echo "$name $EPOCHREALTIME"
    add_jars "$rank_class_path"
    add_jars "$command_class_path"
} >"$stage/lib/class-paths"

for jar in "$stage"/lib/*.jar; do
    jar=${jar##*/}
    [[ $jar == hocket-* ]] || grep -qF "\`${jar%%-[0-9]*}\`" THIRD-PARTY.md || fail "THIRD-PARTY.md does not list $jar"
done

tar --create --gzip --file "cli/target/$name.tar.gz" --directory cli/target/archive \
    --sort=name --owner=0 --group=0 --numeric-owner --mode=u+w,go-w,a+rX "$name"
rm -rf cli/target/archive
