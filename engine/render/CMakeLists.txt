angara_module(scheduler SOURCES scheduler.cpp PUBLIC angara_base)

angara_module(render
    SOURCES
        device_scene.cpp filter.cpp frame_job.cpp frame_run.cpp path_tracer.cpp plane_duty.cpp plane_tracer.cpp programs.cpp
        check_settings.cpp memory_need.cpp pool_size.cpp remote_worker.cpp renderer.cpp round.cpp segment_stash.cpp
        training.cpp worker.cpp
    PUBLIC angara_controller angara_denoise angara_device angara_film angara_guiding angara_scheduler
    PRIVATE TBB::tbb)
