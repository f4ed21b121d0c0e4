// Catch2 assertions and small helpers that several test files share.
#pragma once

#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>

#include <gridwend/path.hpp>

#include "catch.hpp"

namespace support {

/// Fails the test with `violation` as its message, unless that is empty.
inline void require_no_violation(const std::string& violation) {
    if (!violation.empty()) FAIL(violation);
    SUCCEED();
}

/// The message of the std::invalid_argument that `call` throws, without its "gridwend: " prefix.
inline std::string get_rejection(const std::function<void()>& call) {
    try {
        call();
    } catch (const std::invalid_argument& error) {
        const std::string message = error.what();
        return message.starts_with("gridwend: ") ? message.substr(10) : "no prefix";
    }
    return "not rejected";
}

/// Advances a sliced search, whose latest outcome is `outcome`, until it ends.
template <class Finder>
gridwend::Outcome finish_search(Finder& finder, gridwend::Outcome outcome, std::size_t work) {
    while (outcome == gridwend::Outcome::searching) outcome = finder.advance(work);
    return outcome;
}

}  // namespace support

/// Checks that evaluating `expression` throws std::invalid_argument with `message`.
#define CHECK_REJECTED(expression, message) \
    CHECK(support::get_rejection([&] { static_cast<void>(expression); }) == (message))
