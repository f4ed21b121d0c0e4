// A copyable, type-erased callable, without the compile time of <functional>.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace gridwend::detail {

template <class Signature>
class Callback;

/// Has the semantics of std::function, and converts to and from one.
template <class Result, class... Arguments>
class Callback<Result(Arguments...)> {
public:
    Callback() = default;
    Callback(std::nullptr_t) {}

    template <class Function>
        requires(!std::same_as<Function, Callback> && std::is_invocable_r_v<Result, Function&, Arguments...>)
    Callback(Function function) {
        // A null pointer, or an empty std::function. An empty class is a lambda, which converts through a pointer.
        if constexpr (std::is_constructible_v<bool, Function> && !std::is_empty_v<Function>) {
            if (!static_cast<bool>(function)) return;
        }
        target_ = new Target<Function>(std::move(function));
    }

    Callback(const Callback& other) : target_(other.target_ != nullptr ? other.target_->clone() : nullptr) {}
    Callback(Callback&& other) noexcept : target_(std::exchange(other.target_, nullptr)) {}
    Callback& operator=(Callback other) noexcept {
        std::swap(target_, other.target_);
        return *this;
    }
    ~Callback() { delete target_; }

    explicit operator bool() const { return target_ != nullptr; }
    Result operator()(Arguments... arguments) const { return target_->invoke(arguments...); }

private:
    struct TargetBase {
        virtual ~TargetBase() = default;
        virtual TargetBase* clone() const = 0;
        virtual Result invoke(Arguments... arguments) = 0;
    };

    template <class Function>
    struct Target final : TargetBase {
        Function function;

        explicit Target(Function source) : function(std::move(source)) {}
        TargetBase* clone() const override { return new Target(function); }
        Result invoke(Arguments... arguments) override { return function(arguments...); }
    };

    TargetBase* target_ = nullptr;
};

}  // namespace gridwend::detail
