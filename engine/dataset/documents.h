// The lists of a data set's views and instances. The functions that write throw output errors.
#pragma once

#include "dataset/dataset.h"
#include "dataset/record.h"

namespace angara::engine {

/// "angara" and its version.
std::string generator_name();

/// nerfstudio's transforms.json.
void write_transforms(const std::filesystem::path& path, const Dataset& dataset, const ListedViews& listed);

/// What the numbers in the masks stand for.
std::string instances_json(const InstanceTable& table);

/// Which file or node each model's ID stands for.
void write_model_list(const std::filesystem::path& path, const Dataset& dataset, const ListedViews& listed);

/// COCO's annotations.
void write_coco(const std::filesystem::path& path, const Dataset& dataset, const ListedViews& listed);

} // namespace angara::engine
