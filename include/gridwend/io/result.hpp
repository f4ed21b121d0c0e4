// What a reader returns: a value, or the position and cause of an error.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include "../support/errors.hpp"

namespace gridwend {

/// Why a text could not be read.
struct ReadError {
    std::size_t line = 0;    ///< From 1; 0 if the error has no text position.
    std::size_t column = 0;  ///< From 1, in bytes.
    std::string message;     ///< The cause, with the offending text.
};

/// The error on one line, such as "line 3, column 7: '?' is not in the legend".
inline std::string to_string(const ReadError& error) {
    if (error.line == 0) return error.message;
    return "line " + std::to_string(error.line) + ", column " + std::to_string(error.column) + ": " + error.message;
}

/// A value that was read, or the error that stopped the reading.
template <class T>
class [[nodiscard]] ReadResult {
public:
    ReadResult(T&& value) : value_(std::move(value)) {}
    ReadResult(ReadError error) : error_(std::move(error)) {}

    /// Whether there is a value.
    explicit operator bool() const { return value_.has_value(); }
    /// The error; empty where there is a value.
    const ReadError& error() const { return error_; }

    /// The value. Calling this on a failed result is misuse, and is rejected with the error's text.
    const T& value() const& { return get_checked_value(*this); }
    T& value() & { return get_checked_value(*this); }
    T value() && { return std::move(get_checked_value(*this)); }

    /// The same as `value`.
    const T& operator*() const& { return value(); }
    T& operator*() & { return value(); }
    T operator*() && { return std::move(value()); }
    const T* operator->() const { return &value(); }
    T* operator->() { return &value(); }

private:
    static auto& get_checked_value(auto& self) {
        if (!self.value_) detail::raise_invalid_argument(("gridwend: " + to_string(self.error_)).c_str());
        return *self.value_;
    }

    std::optional<T> value_;
    ReadError error_;
};

}  // namespace gridwend
