// Loads a file, for the readers.
#pragma once

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>

#include "result.hpp"

namespace gridwend {

/// The bytes of a file, or the system's reason for the failure.
inline ReadResult<std::string> read_file(const std::filesystem::path& file_path) {
    std::string bytes;
    std::error_code size_error;  // A pipe has no size.
    if (const std::uintmax_t size = std::filesystem::file_size(file_path, size_error);
        !size_error && size < bytes.max_size())
        bytes.reserve(static_cast<std::size_t>(size));
    errno = 0;
    std::ifstream file(file_path, std::ios::binary);
    std::array<char, 16384> block{};
    while (file) {
        file.read(block.data(), static_cast<std::streamsize>(block.size()));
        bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
    }
    // Some standard libraries report a failed read, such as that of a directory, as the end of an empty file.
    if (file.eof() && (!bytes.empty() || errno != EISDIR)) return bytes;
    return ReadError{0, 0, "cannot read the file: " + std::generic_category().message(errno)};
}

}  // namespace gridwend
