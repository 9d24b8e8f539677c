#pragma once

#include <span>

#include "common/parser.h"

namespace angara::cli {

void add_render(const Command& program);
void add_info(const Command& program);
void add_pack(const Command& program);
void add_merge(const Command& program);
void add_denoise(const Command& program);
void add_compare(const Command& program);
void add_average(const Command& program);
void add_dataset(const Command& program);
void add_bench(const Command& program);
void add_devices(const Command& program);
void add_cache(const Command& program);
/// Only lists it in the help: `become_viewer` takes its arguments unparsed.
void add_view(const Command& program);

/// Replaces the process with angara-view from the same folder. Call it before `run_program` blocks signals.
[[noreturn]] void become_viewer(std::span<char*> arguments);

} // namespace angara::cli
