// The greatest common divisor, without the compile time of <numeric>.
#pragma once

#include <cstdint>

namespace gridwend::detail {

constexpr std::uint64_t compute_gcd(std::uint64_t a, std::uint64_t b) { return b == 0 ? a : compute_gcd(b, a % b); }

}  // namespace gridwend::detail
