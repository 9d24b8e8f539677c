#!/usr/bin/env bash
# Packs BUILD_DIR/angara and the libraries that it needs as BUILD_DIR/angara.tar.xz.
set -euo pipefail
export LC_ALL=C

build_dir=$(realpath "${1:?Usage: bundle.sh BUILD_DIR}")
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$stage"/angara/{bin,lib,share/licenses}

# glibc and the C++ runtime come from the machine: its OpenCL driver may need newer ones than ours.
system_libraries='/(libc|libm|libmvec|libdl|librt|libpthread|libresolv|libutil|libstdc\+\+|libgcc_s)\.so'
needed=$(ldd "$build_dir/angara")
if grep 'not found' <<<"$needed" >&2; then exit 1; fi
mapfile -t libraries < <(awk '$2 == "=>" { print $3 }' <<<"$needed" | grep -Ev "$system_libraries" | sort)

archive() { tar -C "$stage" --owner=0 --group=0 --sort=name --blocking-factor=1 -cf - "$@"; }

stage_library() {
    local name package
    name=$(basename "$1")
    cp -L "$1" "$stage/angara/lib/$name"
    # shellcheck disable=SC2016 # The loader expands $ORIGIN.
    patchelf --set-rpath '$ORIGIN' "$stage/angara/lib/$name"
    package=$(dpkg-query -S "*/$name" 2>/dev/null | awk -F: 'NR == 1 { print $1 }') || return 0
    if [[ -f /usr/share/doc/$package/copyright ]]; then
        cp "/usr/share/doc/$package/copyright" "$stage/angara/share/licenses/$package"
    fi
}

# The libraries are nearly all of the bundle and seldom change, so they are compressed once. xz streams may follow one
# another, and so may tar archives once the two empty blocks that end the first are cut off.
key=$({ stat -L -c '%n %s %Y' "${libraries[@]}" && cat "$0"; } | sha256sum | cut -c1-16)
packed=$build_dir/bundle-libraries-$key.xz
if [[ ! -f $packed ]]; then
    rm -f "$build_dir"/bundle-libraries-*.xz
    for library in "${libraries[@]}"; do stage_library "$library"; done
    archive angara/lib angara/share | head -c -1024 | xz -2 -T0 >"$packed.part"
    mv "$packed.part" "$packed"
fi

strip -o "$stage/angara/bin/angara" "$build_dir/angara"
# shellcheck disable=SC2016
patchelf --set-rpath '$ORIGIN/../lib' "$stage/angara/bin/angara"
bundle=$build_dir/angara.tar.xz
{ cat "$packed" && archive angara/bin | xz -1 -T0; } >"$bundle.part"
mv "$bundle.part" "$bundle"
echo "The bundle is $bundle ($(du -h "$bundle" | cut -f1))"
