// The one expected value of golden.cpp. After a deliberate change to paths, `tests/platforms/matrix.sh renew` sets it.
#pragma once

#include <cstdint>

inline constexpr std::uint64_t golden_hash = 0x3BB13F96FA293052;
