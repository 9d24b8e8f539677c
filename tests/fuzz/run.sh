#!/usr/bin/env bash
# Usage, from the project's root: run.sh BUILD_DIR JOBS TARGET SECONDS [LIBFUZZER_OPTION...]
# Builds a fuzz target under the sanitizers, and runs it on the corpus that earlier runs left in BUILD_DIR.
set -euo pipefail
build_dir=$1 jobs=$2 target=$3 seconds=$4

flags=(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS "-fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow"
    "-fno-sanitize=vptr,function" -fno-sanitize-recover=all)
cmake -S . -B "$build_dir" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Fuzz \
    -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_CXX_FLAGS="${flags[*]}"
cmake --build "$build_dir" --parallel "$jobs" --target "fuzz_$target"

# The dictionary is the words that the readers' sources quote.
case $target in
gltf) sources=(engine/import/gltf) ;;
text) sources=(engine/import/{obj,ply,stl,three_mf,scene_file,ies.cpp}) ;;
interchange) sources=(engine/import/{fbx,dae}) ;;
archive) sources=(engine/import/{archive,scene_file}) ;;
image) sources=(engine/image/{decode,exr,exr_color,float_bitmap,pfm,stb,oiio}.cpp) ;;
records) sources=(engine/film/checkpoint_file.cpp engine/dataset/{poses,record}.cpp kernels/shared/aov.h) ;;
esac
grep -rhoE '"[-#/_[:alnum:]]{1,40}"' "${sources[@]}" | sort -u >"$build_dir/$target.dict"

mkdir -p "$build_dir/corpus/$target" "$build_dir/found"
export ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=64:quarantine_size_mb=32
export UBSAN_OPTIONS=print_stacktrace=1
exec "$build_dir/tests/fuzz/fuzz_$target" -dict="$build_dir/$target.dict" -max_total_time="$seconds" -max_len=8192 \
    -timeout=30 -entropic_scale_per_exec_time=1 -print_final_stats=1 -artifact_prefix="$build_dir/found/$target-" \
    "${@:5}" "$build_dir/corpus/$target" "tests/fuzz/seeds/$target"
