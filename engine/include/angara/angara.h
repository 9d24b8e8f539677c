// The whole public API.
#pragma once

#include "angara/bitmap.h"
#include "angara/camera.h"
#include "angara/error.h"
#include "angara/image.h"
#include "angara/light.h"
#include "angara/load_options.h"
#include "angara/log.h"
#include "angara/log_buffer.h"
#include "angara/material.h"
#include "angara/mesh.h"
#include "angara/renderer.h"
#include "angara/scene.h"
#include "angara/settings.h"
#include "angara/transform.h"
#include "angara/version.h"
