# Training data: views, their labels and files, and the lists of them.
angara_module(dataset
    SOURCES
        arranged_dataset.cpp choices.cpp dataset.cpp lighting.cpp normalize.cpp option_checks.cpp orbit.cpp pinhole.cpp
        poses.cpp scene_dataset.cpp scene_stage.cpp sky_maps.cpp
        categories.cpp instances.cpp labels.cpp outlines.cpp regions.cpp scene_models.cpp silhouette.cpp
        bop.cpp canvas.cpp contact_sheet.cpp document.cpp documents.cpp model_file.cpp view_images.cpp yolo.cpp
        folder.cpp model_index.cpp record.cpp run.cpp shard_lock.cpp
    PUBLIC angara_session
    PRIVATE angara_inputmap nlohmann_json::nlohmann_json TBB::tbb)
