// A non-owning, type-erased reference to a callable, as std::function_ref is in C++26.
#pragma once

#include <concepts>

#include "compiler.hpp"

namespace gridwend::detail {

template <class Signature>
class FunctionReference;

/// With it, an engine is compiled once for all of a game's callables.
template <class Result, class... Arguments>
class FunctionReference<Result(Arguments...)> {
public:
    /// Refers to nothing.
    FunctionReference() = default;

    /// `function` must outlive the reference.
    template <std::invocable<Arguments...> Function>
    explicit FunctionReference(const Function* function)
        : function_(function), call_([](const void* object, Arguments... arguments) -> Result {
              return (*static_cast<const Function*>(object))(arguments...);
          }) {}

    GRIDWEND_INLINE bool is_present() const { return call_ != nullptr; }
    GRIDWEND_INLINE Result operator()(Arguments... arguments) const { return call_(function_, arguments...); }

private:
    const void* function_ = nullptr;
    Result (*call_)(const void*, Arguments...) = nullptr;
};

}  // namespace gridwend::detail
