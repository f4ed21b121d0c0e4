// Loads JSON documents and reads their fields with type checks. The first error is kept, with its file and layer.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "../detail/text.hpp"
#include "../file.hpp"
#include "../result.hpp"
#include "../tile_legend.hpp"
#include "json_parser.hpp"

namespace gridwend::detail::io {

inline std::filesystem::path to_path(std::string_view utf8) { return std::u8string(utf8.begin(), utf8.end()); }

inline std::string to_utf8(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

/// Both editors store an empty cell as 0, which `TileIds::tiled_export` would treat as a tile.
inline void require_zero_as_empty(const TileLegend& legend) {
    if (legend.ids() != TileIds::tiled_export) return;
    raise_invalid_argument("gridwend: the legend's ids are TileIds::tiled_export, but must be tmx or plain");
}

/// Records the first error of a read. Accessors return defaults after it, so callers test it only before heavy work.
class Diagnostics {
public:
    explicit Diagnostics(std::string file_name) : file_name_(std::move(file_name)) {}

    /// Names the level or layer that later errors are about.
    void set_scope(std::string scope) { scope_ = std::move(scope); }

    void report(const std::string& cause, std::size_t line = 0, std::size_t column = 0) {
        if (error_) return;
        const auto to_prefix = [](const std::string& name) { return name.empty() ? name : name + ": "; };
        error_ = ReadError{line, column, to_prefix(file_name_) + to_prefix(scope_) + cause};
    }

    bool has_error() const { return error_.has_value(); }
    ReadError get_error() const { return error_.value_or(ReadError{}); }

    /// Whether a Grid can have this size; reports an error if not.
    bool check_size(std::int64_t width, std::int64_t height) {
        if (width < 1 || height < 1) {
            report("the size is " + std::to_string(width) + " by " + std::to_string(height) + ", but must be positive");
        } else if (const auto cause =
                       describe_excess_size(static_cast<std::uint64_t>(width), static_cast<std::uint64_t>(height))) {
            report(*cause);
        }
        return !has_error();
    }

private:
    std::string file_name_;
    std::string scope_;
    std::optional<ReadError> error_;
};

/// A view of a JSON object. An absent or null field has its default, and a field of the wrong type is an error.
class Element {
public:
    /// The bound on coordinates and sizes, under which sums of a few of them fit an `int`.
    static constexpr int max_magnitude = 1 << 27;

    Element(const Json* value, Diagnostics& diagnostics) : value_(value), diagnostics_(&diagnostics) {}

    const Json* find_field(const char* key) const {
        if (value_ == nullptr || !value_->is_object()) return nullptr;
        const auto found = value_->find(key);
        return found == value_->end() || found->is_null() ? nullptr : &*found;
    }

    bool has_field(const char* key) const { return find_field(key) != nullptr; }
    Element get_child(const char* key) const { return {find_field(key), *diagnostics_}; }

    std::string_view get_string(const char* key, std::string_view fallback = {}) const {
        const Json* field = find_field(key);
        if (field == nullptr) return fallback;
        if (const auto* text = field->get_ptr<const std::string*>()) return *text;
        report_invalid(key, "a string");
        return fallback;
    }

    double get_number(const char* key, double fallback = 0, double limit = max_magnitude) const {
        const Json* field = find_field(key);
        if (field == nullptr) return fallback;
        const std::optional<double> number = to_number(*field);
        if (number && std::fabs(*number) <= limit) return *number;
        report_invalid(key, "a number of magnitude at most " + std::to_string(std::llround(limit)));
        return fallback;
    }

    int get_integer(const char* key, int fallback = 0) const {
        const double number = get_number(key, fallback);
        if (number != std::floor(number)) report_invalid(key, "an integer");
        return static_cast<int>(number);
    }

    bool get_flag(const char* key) const {
        const Json* field = find_field(key);
        return field != nullptr && (field->is_boolean() ? field->get<bool>() : get_number(key) != 0);
    }

    /// The index in `names` of the field's value; 0 if the field is absent.
    std::size_t get_choice(const char* key, std::initializer_list<std::string_view> names) const {
        std::string expected;
        for (const std::string_view& name : names) {
            if (get_string(key, *names.begin()) == name) return static_cast<std::size_t>(&name - names.begin());
            expected += (expected.empty() ? "one of " : ", ") + quote(name);
        }
        report_invalid(key, expected);
        return 0;
    }

    std::span<const Json> get_array(const char* key) const {
        const Json* field = find_field(key);
        if (field == nullptr) return {};
        if (const auto* array = field->get_ptr<const Json::array_t*>()) return *array;
        report_invalid(key, "an array");
        return {};
    }

    /// An array field that `DocumentBuilder` has packed.
    PackedIntegers get_tiles(const char* key) const {
        const Json* field = find_field(key);
        if (field == nullptr) return {};
        const auto* bytes = field->get_ptr<const Json::binary_t*>();
        if (bytes == nullptr) {
            report_invalid(key, "an array");
            return {};
        }
        const PackedIntegers tiles(*bytes);
        if (bytes->has_subtype()) {
            diagnostics_->report("tile " + std::to_string(tiles.size() + 1) + " of " + quote(key) +
                                 " is not an unsigned 32-bit tile id");
        }
        return tiles;
    }

    /// The elements of an array field.
    std::vector<Element> get_children(const char* key) const {
        std::vector<Element> children;
        for (const Json& child : get_array(key)) children.emplace_back(&child, *diagnostics_);
        return children;
    }

    /// A JSON number, or an XML attribute that holds one.
    static std::optional<double> to_number(const Json& value) {
        if (value.is_number()) return value.get<double>();
        if (const auto* text = value.get_ptr<const std::string*>()) return parse_number<double>(*text);
        return std::nullopt;
    }

private:
    void report_invalid(const char* key, const std::string& expected) const {
        const auto* text = find_field(key)->get_ptr<const std::string*>();
        diagnostics_->report(quote(key) + (text != nullptr ? " is " + quote(*text) + ", but" : "") + " must be " +
                             expected);
    }

    const Json* value_;
    Diagnostics* diagnostics_;
};

using DocumentParser = ReadResult<Json> (*)(std::string_view);

inline ReadResult<Json> load_document(const std::filesystem::path& file_path, DocumentParser parse) {
    const ReadResult<std::string> bytes = read_file(file_path);
    return bytes ? parse(*bytes) : bytes.error();
}

/// The main file's document. Reports its error, and returns null, on failure.
inline Json take_document(ReadResult<Json> document, Diagnostics& diagnostics) {
    if (document) return *std::move(document);
    diagnostics.report(document.error().message, document.error().line, document.error().column);
    return {};
}

/// Loads a tileset, template or level that the main file refers to. Reports an error, and returns null, on failure.
inline Json load_external_document(const std::filesystem::path& file_path, DocumentParser parse,
                                   Diagnostics& diagnostics) {
    // The path comes from a file, and reading a device or a pipe might never end.
    std::error_code ignored;
    ReadResult<Json> document = std::filesystem::is_other(file_path, ignored) ? ReadError{0, 0, "not a regular file"}
                                                                              : load_document(file_path, parse);
    if (document) return *std::move(document);
    diagnostics.report(escape_bytes(to_utf8(file_path)) + ": " + to_string(document.error()));
    return {};
}

/// The index of the only candidate for which `matches(index)` holds. Otherwise reports an error that lists `names`.
inline std::optional<std::size_t> select_one(const char* kind, std::string_view requested,
                                             const std::vector<std::string>& names, const auto& matches,
                                             Diagnostics& diagnostics) {
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (matches(i)) indices.push_back(i);
    }
    if (indices.size() == 1) return indices[0];
    constexpr std::size_t max_list_length = 300;
    std::string list;
    for (std::size_t i = 0; i < names.size() && !list.ends_with("..."); ++i) {
        if (!indices.empty() && !matches(i)) continue;
        list += (list.empty() ? "" : ", ") + (list.size() > max_list_length ? "..." : names[i]);
    }
    const std::string subject = std::string(indices.empty() ? "there is no " : "there is more than one ") + kind;
    diagnostics.report(subject + (requested.empty() ? "" : " named " + quote(requested)) +
                       (list.empty() ? "" : ": pass one of " + list));
    return std::nullopt;
}

}  // namespace gridwend::detail::io
