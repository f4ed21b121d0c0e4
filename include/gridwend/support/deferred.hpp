// Delays the instantiation of a type until a program uses the template that names it.
#pragma once

#include <type_traits>

namespace gridwend::detail {

/// `T`, as a type that depends on a template's parameter.
template <class T, class Parameter>
using Deferred = std::conditional_t<std::is_void_v<Parameter>, void, T>;

}  // namespace gridwend::detail
