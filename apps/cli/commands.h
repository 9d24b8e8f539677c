#pragma once

#include "common/parser.h"

namespace angara::cli {

void add_render(const Command& program);
void add_info(const Command& program);
void add_denoise(const Command& program);
void add_compare(const Command& program);
void add_average(const Command& program);
void add_bench(const Command& program);
void add_devices(const Command& program);
void add_cache(const Command& program);

} // namespace angara::cli
