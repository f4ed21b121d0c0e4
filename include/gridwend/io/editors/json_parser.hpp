// Parses the editors' JSON. A layer's tiles take four bytes each, where a general document would take over 40.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "../detail/text.hpp"
#include "../result.hpp"

namespace gridwend::detail::io {

using Json = nlohmann::json;
using Bytes = std::vector<std::uint8_t>;

/// Unsigned 32-bit integers in little-endian order, as in Tiled's binary encodings.
class PackedIntegers {
public:
    static constexpr std::size_t item_bytes = 4;

    PackedIntegers() = default;
    explicit PackedIntegers(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

    static void append(Bytes& bytes, std::uint32_t value) {
        for (unsigned shift = 0; shift < 32; shift += 8) bytes.push_back(static_cast<std::uint8_t>(value >> shift));
    }

    std::size_t size() const { return bytes_.size() / item_bytes; }

    std::uint32_t operator[](std::size_t index) const {
        const std::uint8_t* const item = &bytes_[item_bytes * index];
        return item[0] | std::uint32_t{item[1]} << 8U | std::uint32_t{item[2]} << 16U | std::uint32_t{item[3]} << 24U;
    }

private:
    std::span<const std::uint8_t> bytes_;
};

/// A SAX handler that builds a document, with two differences from `Json::parse`. An array of tiles becomes a binary
/// value of PackedIntegers, which ends before any other kind of item. LDtk's largest unused arrays are left empty.
class DocumentBuilder {
public:
    /// The subtype of a binary value that ended early.
    static constexpr std::uint8_t has_invalid_item = 1;

    explicit DocumentBuilder(const Source& source) : source_(source) {}

    ReadResult<Json> parse() {
        if (Json::sax_parse(source_.get_text(), this)) return std::move(document_);
        return error_;
    }

    // The library fixes the names below.
    bool null() { return add_value(nullptr); }
    bool boolean(bool value) { return add_value(value); }
    bool number_integer(Json::number_integer_t value) { return add_number(value); }
    bool number_unsigned(Json::number_unsigned_t value) { return add_number(value); }
    bool number_float(Json::number_float_t value, const std::string&) { return add_number(value); }
    bool string(std::string& value) { return add_value(std::move(value)); }
    static bool binary(Json::binary_t&) { return true; }
    bool start_object(std::size_t) { return open_container(Json::value_t::object); }
    bool end_object() { return close_container(); }
    bool end_array() { return close_container(); }

    bool key(std::string& name) {
        key_ = name;
        return true;
    }

    bool start_array(std::size_t) {
        const bool is_field = skipped_depth_ == 0 && !containers_.empty() && containers_.back()->is_object();
        if (!is_field) return open_container(Json::value_t::array);
        if (key_ == "intGridCsv" && !check_layer_size()) return false;
        const bool holds_tiles = key_ == "data" || key_ == "intGridCsv";
        if (holds_tiles || key_ == "autoLayerTiles" || key_ == "gridTiles" || key_ == "entityInstances") {
            Json* const field = insert_value(holds_tiles ? Json::value_t::binary : Json::value_t::array);
            tiles_ = field->get_ptr<Json::binary_t*>();
            skipped_depth_ = 1;
            return true;
        }
        return open_container(Json::value_t::array);
    }

    bool parse_error(std::size_t bytes_read, const std::string&, const Json::exception& error) {
        // The library's message begins with an exception id and the position.
        const std::string_view message = error.what();
        const std::size_t prefix_end = message.find(": ");
        const std::string_view cause = message.substr(prefix_end == npos ? 0 : prefix_end + 2, 120);
        const std::string_view text = source_.get_text();
        error_ = source_.make_error(text.substr(min_value(bytes_read - 1, text.size())),
                                    "invalid JSON: " + escape_bytes(cause));
        return false;
    }

private:
    /// LDtk writes a layer's size before its values, so a layer past the limits is rejected without parsing them.
    bool check_layer_size() {
        const auto get_length = [&](const char* key) {
            const auto field = containers_.back()->find(key);
            return field != containers_.back()->end() && field->is_number_unsigned() ? field->get<std::uint64_t>() : 0;
        };
        error_.message = describe_excess_size(get_length("__cWid"), get_length("__cHei")).value_or("");
        return error_.message.empty();
    }

    Json* insert_value(Json value) {
        if (containers_.empty()) return &(document_ = std::move(value));
        Json& parent = *containers_.back();
        return parent.is_array() ? &parent.emplace_back(std::move(value)) : &(parent[key_] = std::move(value));
    }

    bool add_value(auto&& value) {
        if (tiles_ != nullptr) std::exchange(tiles_, nullptr)->set_subtype(has_invalid_item);
        if (skipped_depth_ == 0) insert_value(std::forward<decltype(value)>(value));
        return true;
    }

    /// A tile may be written as 1.0.
    bool add_number(auto value) {
        const auto number = static_cast<double>(value);
        if (tiles_ == nullptr || number < 0 || number > UINT32_MAX || number != static_cast<std::uint32_t>(number))
            return add_value(value);
        PackedIntegers::append(*tiles_, static_cast<std::uint32_t>(number));
        return true;
    }

    bool open_container(Json::value_t type) {
        if (skipped_depth_ == 0) {
            containers_.push_back(insert_value(type));
            return true;
        }
        ++skipped_depth_;
        return add_value(nullptr);
    }

    bool close_container() {
        tiles_ = nullptr;
        if (skipped_depth_ != 0) {
            --skipped_depth_;
        } else {
            containers_.pop_back();
        }
        return true;
    }

    Source source_;
    Json document_;
    std::vector<Json*> containers_;    // Those that are open, from the outermost.
    std::size_t skipped_depth_ = 0;    // The number of open containers whose items do not become Json values.
    Json::binary_t* tiles_ = nullptr;  // The open array of tiles.
    std::string key_;
    ReadError error_;
};

inline ReadResult<Json> parse_json(std::string_view bytes) { return DocumentBuilder(Source(bytes)).parse(); }

}  // namespace gridwend::detail::io
