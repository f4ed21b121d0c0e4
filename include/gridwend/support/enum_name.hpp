// Looks up the name of an enumerator.
#pragma once

#include <cstddef>
#include <initializer_list>

namespace gridwend::detail {

template <class Enum>
constexpr const char* get_enum_name(Enum value, std::initializer_list<const char*> names) {
    return static_cast<std::size_t>(value) < names.size() ? names.begin()[static_cast<std::size_t>(value)] : "unknown";
}

}  // namespace gridwend::detail
