// What a mock answers to OpenCL's queries. It is read from the file LIBRARY.txt beside the mock, so that each copy of
// the library can be another driver. A line is: a device's number, or -1 for the platform; the query; the answer's
// size; its bytes.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <dlfcn.h>

namespace angara::test {

using Answers = std::map<std::pair<int, cl_uint>, std::vector<unsigned>>;

/// `address` lies in the mock.
inline Answers read_answers(const void* address) {
    Dl_info library{};
    ::dladdr(address, &library);
    std::ifstream file{std::string{library.dli_fname} + ".txt"};
    Answers answers;
    int device = 0;
    cl_uint query = 0;
    for (std::size_t size = 0; file >> device >> query >> size;) {
        std::vector<unsigned>& bytes = answers[{device, query}];
        bytes.resize(size);
        for (unsigned& byte : bytes) file >> byte;
    }
    return answers;
}

/// As the clGet...Info functions do.
inline cl_int answer(const Answers& answers, int device, cl_uint query, std::size_t capacity, void* out,
                     std::size_t* size) {
    const auto found = answers.find({device, query});
    if (found == answers.end() || (out != nullptr && capacity < found->second.size())) return CL_INVALID_VALUE;
    if (out != nullptr) std::ranges::copy(found->second, static_cast<unsigned char*>(out));
    if (size != nullptr) *size = found->second.size();
    return CL_SUCCESS;
}

} // namespace angara::test
