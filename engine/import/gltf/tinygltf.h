// Include this and never tiny_gltf.h itself, since these options change its classes.
#pragma once

// Angara finds files and decodes images itself.
#define TINYGLTF_NO_EXTERNAL_IMAGE
#define TINYGLTF_NO_FS
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#include <tiny_gltf.h>
