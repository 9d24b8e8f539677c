// What is fuzzed. Each target takes any bytes, and either accepts them or refuses them as the program would.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace angara::test {

/// Returns whether the input was accepted. Throws for any error but an input error or a lack of memory, and for a
/// result that is not valid.
///
/// | Target | Input |
/// |---|---|
/// | "gltf" | A GLB file; or a .gltf file, a null byte and its data.bin |
/// | "text" | 's', 'p', 't' or 'i' and a scene, PLY, STL or IES file |
/// | | '3' and a 3MF file, or its parts between null bytes |
/// | | Another byte, an OBJ file, a null byte and model.mtl |
/// | "interchange" | A DAE file if it starts with '<', else an FBX file |
/// | "archive" | A ZIP file; or its scene.json, a null byte and its arrays.bin |
/// | "image" | An image file |
/// | "records" | A checkpoint's header, a null byte and its blocks; or, without a null byte, a file of poses |
///
/// The files of tests/fuzz/companions lie beside it, and nothing else can be read.
bool run_target(std::string_view target, std::string_view input);

/// Sorted, from tests/fuzz/`kind`/`target`. The kinds are "seeds" and "findings".
std::vector<std::filesystem::path> stored_inputs(std::string_view kind, std::string_view target);

} // namespace angara::test
