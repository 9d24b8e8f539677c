angara_test(inputmap
    SOURCES graph_test.cpp node_test.cpp
    LIBRARIES angara_inputmap angara_test_device)
