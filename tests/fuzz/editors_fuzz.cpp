// Fuzzes the Tiled and LDtk readers. The input replaces values in valid documents, so no corpus is needed.
#include <array>
#include <memory_resource>

#include <gridwend/io/ldtk.hpp>
#include <gridwend/io/tiled.hpp>

#include "reader_invariants.hpp"

using namespace gridwend;
using namespace gridwend::detail::io;

namespace {

// A value is the text between a pair of '$' characters.
constexpr std::string_view tmx_template = R"(<map orientation="$orthogonal$" staggeraxis="$x$" staggerindex="$odd$"
width="$3$" height="$2$" tilewidth="$8$" tileheight="$8$" hexsidelength="$4$" skewx="$1$" infinite="$0$">
<tileset firstgid="$1$" objectalignment="$top$"><tile id="$0$" type="$a$"><properties>
<property name="cost" value="$3$"/></properties></tile></tileset><group offsetx="$0$" offsety="$0$">
<layer><data encoding="csv">$0,1,0,2,0,0$</data></layer>
<layer><data encoding="$base64$" compression="$zlib$">$eJxjYMAOAAAYAAE=$</data></layer>
<layer><data encoding="csv"><chunk x="$-1$" y="$-1$" width="$2$" height="$1$">$1,0$</chunk></data></layer>
<objectgroup><object x="$1$" y="$1$" width="$9$" height="$4$" rotation="$0$" gid="$0$"><$ellipse$/></object>
<object><$polygon$ points="$0$,$0$ $9$,$2$ $4$,$9$"/></object></objectgroup></group></map>)";

constexpr std::string_view ldtk_template = R"({"defs": {"layers": [{"uid": $1$, "intGridValues":
$[{"value": 1, "identifier": "a", "groupUid": 1}]$, "intGridValuesGroups": $[]$}]}, "worlds": $[]$, "levels":
[{"identifier": $"L"$, "worldX": $0$, "layerInstances": [{"__type": "IntGrid", "layerDefUid": $1$, "__cWid": $2$,
"__cHei": $1$, "__pxTotalOffsetX": $0$, "intGridCsv": [$1$, $0$]}]}]})";

constexpr std::array dictionary = {"0",    "1",      "-1",        "2",          "5",          "0.5",       "-7.25",
                                   "64",   "1e-300", "134217728", "-134217728", "4294967295", "1e99",      "",
                                   "null", "[]",     "{}",        "hexagonal",  "staggered",  "isometric", "oblique",
                                   "y",    "even",   "zstd",      "capsule",    "polyline"};

/// Each pair of input bytes selects a value and its replacement: a dictionary word, or the rest of the input.
std::string instantiate_template(std::string_view pattern, std::string_view input) {
    std::vector<std::string_view> parts;
    for (std::size_t begin = 0, end = 0; end != npos; begin = end + 1) {
        end = pattern.find('$', begin);
        parts.push_back(pattern.substr(begin, end - begin));
    }
    for (int i = 0; i < 8 && input.size() >= 2; ++i, input.remove_prefix(2)) {
        const std::size_t word = static_cast<unsigned char>(input[1]) % (dictionary.size() + 1);
        parts[static_cast<unsigned char>(input[0]) % (parts.size() / 2) * 2 + 1] =
            word < dictionary.size() ? dictionary[word] : input.substr(2);
    }
    std::string text;
    for (const std::string_view part : parts) text += part;
    return text;
}

void check_result(const auto& result) {
    fuzz::require(result ? result->grid.width() > 0 : !result.error().message.empty(),
                  "a result is a grid or an error");
    for (const char c : result.error().message) fuzz::require(c >= ' ' && c <= '~', "the message is printable");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const TileLegend legend = TileLegend::empty_is_floor().set_named("a", 2).set_terrain_property("cost");
    const std::string_view input = fuzz::to_text(data, size);
    for (const std::string& text : {std::string(input), instantiate_template(tmx_template, input)}) {
        Diagnostics diagnostics("");
        const Json document = take_document(parse_tiled_document(text), diagnostics);
        check_result(TiledReader(document, std::nullopt, diagnostics).read_map({TiledLayer{"/", legend}}, nullptr));
    }
    const std::string project = instantiate_template(ldtk_template, input);
    if (project.contains("externalRelPath")) return 0;  // The fuzzer must not choose files to open.
    Diagnostics diagnostics("");
    const Json document = take_document(parse_json(project), diagnostics);
    check_result(LdtkReader(document, legend, diagnostics).read_level("", "", "", nullptr));
    return 0;
}
