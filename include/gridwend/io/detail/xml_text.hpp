// Writes any bytes as XML text, so that they can be neither markup nor a syntax error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gridwend::detail::io {

/// The length of the UTF-8 character that begins the text; 0 if it is malformed, or is one that XML forbids.
inline std::size_t get_xml_character_length(std::string_view text) {
    const std::uint32_t lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) return lead >= ' ' ? 1 : 0;
    const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
    std::uint32_t code = lead & (0x7FU >> length);
    for (const char c : text.substr(1, length - 1)) {
        const std::uint32_t byte = static_cast<unsigned char>(c);
        if ((byte & 0xC0U) != 0x80) return 0;
        code = code << 6U | (byte & 0x3FU);
    }
    const bool is_overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
    const bool is_forbidden = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF;
    return is_overlong || is_forbidden ? 0 : length;
}

/// Markup is escaped, and a byte that XML cannot hold becomes a space.
inline std::string escape_xml(std::string_view text) {
    std::string out;
    while (!text.empty()) {
        const std::size_t length = get_xml_character_length(text);
        switch (text.front()) {
            case '&': out += "&amp;"; break;
            case '<': out += "&lt;"; break;
            case '>': out += "&gt;"; break;
            case '"': out += "&quot;"; break;
            default: out += length == 0 ? std::string_view(" ") : text.substr(0, length);
        }
        text.remove_prefix(length == 0 ? 1 : length);
    }
    return out;
}

}  // namespace gridwend::detail::io
