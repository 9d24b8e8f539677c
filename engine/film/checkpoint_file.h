// The checkpoint format, as docs/reference/checkpoints.md describes it.
#pragma once

#include <string>
#include <string_view>

#include "film/checkpoint.h"

namespace angara::engine {

/// Every checkpoint begins with it.
inline constexpr std::string_view checkpoint_magic = "ANGARACP";

/// The film's planes count only where `with_planes` is set.
std::string encode_checkpoint(const FilmRecord& record, const Film& film, const SampleGoals& goals, bool with_planes);

/// Throws an input error that names the file, and says whether it is damaged, too new or something else.
Checkpoint decode_checkpoint(std::string_view bytes, std::string_view name);

} // namespace angara::engine
