#!/usr/bin/env bash
# Packs BUILD_DIR/angara, its reader, its manual and their libraries as BUILD_DIR/angara.tar.xz. --full adds the
# OpenImageIO module, the viewer and the MPI program, where they have been built. XZ_LEVEL is for the libraries (2).
set -euo pipefail
export LC_ALL=C
umask 022

build_dir=$(realpath "${1:?Usage: bundle.sh BUILD_DIR [--full]}")
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$stage"/angara/{lib,share/licenses}

# Each as its place in the bundle.
parts=(bin/angara lib/angara/angara-reader lib/angara/angara-vdb.so)
kind=small
if [[ ${2:-} == --full ]]; then
    kind=full
    for part in lib/angara/angara-oiio.so bin/angara-view bin/angara-mpi; do
        if [[ -f $build_dir/${part##*/} ]]; then parts+=("$part"); else echo "${part##*/} is not built, and is left out" >&2; fi
    done
fi

# glibc and the C++ runtime come from the machine: its OpenCL driver may need newer ones than ours.
system_libraries='/(libc|libm|libmvec|libdl|librt|libpthread|libresolv|libutil|libstdc\+\+|libgcc_s)\.so'
# So does MPI, which must match its mpirun. OpenGL's vendor-neutral loader is packed: the module needs it on a server too.
system_libraries+='|/(libmpi|libmpi_cxx|libmpich|libopen-pal|libopen-rte)\.so'
needed=$(cd "$build_dir" && for part in "${parts[@]}"; do ldd "./${part##*/}"; done)
if grep 'not found' <<<"$needed" >&2; then exit 1; fi
mapfile -t libraries < <(awk '$2 == "=>" { print $3 }' <<<"$needed" | grep -Ev "$system_libraries" | sort -u)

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
packed=$build_dir/bundle-libraries-$kind-$key.xz
if [[ ! -f $packed ]]; then
    rm -f "$build_dir/bundle-libraries-$kind"-*.xz
    for library in "${libraries[@]}"; do stage_library "$library"; done
    archive angara/lib angara/share | head -c -1024 | xz "-${XZ_LEVEL:-2}" -T0 >"$packed.part"
    mv "$packed.part" "$packed"
fi

# The second archive holds what `cmake --install` does for each part.
rm -r "$stage/angara"
declare -A components=([angara]=cli [angara-reader]=cli [angara-vdb.so]=cli [angara-view]=view [angara-mpi]=mpi [angara-oiio.so]=oiio)
for part in "${parts[@]}"; do
    DESTDIR='' cmake --install "$build_dir" --prefix "$stage/angara" --component "${components[${part##*/}]}" --strip >/dev/null
done
for part in "${parts[@]}"; do
    file=$stage/angara/$part
    patchelf --set-rpath "\$ORIGIN/$(realpath -m --relative-to "${file%/*}" "$stage/angara/lib")" "$file"
done
bundle=$build_dir/angara.tar.xz
{ cat "$packed" && archive angara | xz -1 -T0; } >"$bundle.part"
mv "$bundle.part" "$bundle"
echo "The bundle is $bundle ($(du -h "$bundle" | cut -f1))"
