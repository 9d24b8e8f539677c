angara_module(scheduler SOURCES scheduler.cpp PUBLIC angara_base)
