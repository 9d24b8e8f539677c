// The whole public API.
#pragma once

#include "angara/error.h"
#include "angara/image.h"
#include "angara/log.h"
#include "angara/log_buffer.h"
#include "angara/renderer.h"
#include "angara/scene.h"
#include "angara/settings.h"
#include "angara/version.h"
