// The colours of gridwend's pictures, for a game's own debug drawing too.
#pragma once

#include <cmath>
#include <cstdint>

#include "../grid.hpp"

namespace gridwend::colors {

/// Red, green and blue.
struct Rgb {
    std::uint8_t r;
    std::uint8_t g;
    std::uint8_t b;
};

/// Text and marks.
inline constexpr Rgb ink = {38, 44, 56};
/// A cell in the open set.
inline constexpr Rgb open_cell = {126, 217, 140};
/// A cell in the closed set.
inline constexpr Rgb closed_cell = {132, 184, 240};
/// A path, cell by cell.
inline constexpr Rgb path = {226, 74, 51};
/// A smoothed path.
inline constexpr Rgb smoothed = {142, 68, 210};
/// The start's mark.
inline constexpr Rgb start = {20, 140, 70};
/// The goal's mark.
inline constexpr Rgb goal = {190, 30, 45};

/// The colour that is linearly interpolated by `fraction`, from 0 to 1.
inline Rgb mix(Rgb from, Rgb to, double fraction) {
    const double weight = std::fmin(std::fmax(fraction, 0.0), 1.0);
    const auto channel = [weight](int a, int b) {
        return static_cast<std::uint8_t>(std::lround(a + (b - a) * weight));
    };
    return {channel(from.r, to.r), channel(from.g, to.g), channel(from.b, to.b)};
}

/// Dark for a wall, pale for floor, and a deeper brown the more a terrain costs.
inline Rgb terrain(int cost) {
    if (cost == wall) return {58, 66, 82};
    if (cost == 1) return {250, 249, 245};
    // Most maps use only low costs, so those get most of the range.
    return mix({250, 236, 200}, {140, 92, 40}, 1 - 1 / std::sqrt(cost / 1.8));
}

/// A field's colour: yellow at its goal (0), through green, to blue at its most expensive cell (1).
inline Rgb field(double fraction) {
    constexpr Rgb middle = {90, 200, 170};
    return fraction < 0.5 ? mix({255, 235, 110}, middle, fraction * 2) : mix(middle, {110, 120, 225}, fraction * 2 - 1);
}

}  // namespace gridwend::colors
