// The ASCII, CSV and Moving AI readers, on files as people save them and on invalid ones.
#include <memory_resource>
#include <string>

#include <gridwend/io/csv.hpp>
#include <gridwend/io/moving_ai.hpp>

#include "io/read_cases.hpp"

using namespace gridwend;
using support::check_cases;
using support::format_result;

namespace {
constexpr const char* clean_rows = "..#/#3./";
}  // namespace

TEST_CASE("ASCII maps read the same however they are saved") {
    check_cases([](const std::string& text) { return read_ascii(text); }, {{"..#\n#3.\n", clean_rows},
                                                                           {"S.#\r\n#3G", clean_rows},
                                                                           {"..#\r#3.\r", clean_rows},
                                                                           {"\xEF\xBB\xBF..#\n#3.", clean_rows},
                                                                           {"\n    ..#\n    #3.\n    ", clean_rows},
                                                                           {"\t..#  \n\t#3.\t\n\n", clean_rows},
                                                                           {"  #\n#3.", clean_rows},
                                                                           {"\n  #  #\n  S\n  ", "#..#/..../"},
                                                                           {" #  # \n #  # \n", "#..#/#..#/"}});
}

TEST_CASE("a bad or ambiguous ASCII map names the position and the cause") {
    check_cases(
        [](const std::string& text) { return read_ascii(text); },
        {{"", "1:1 there is no map"},
         {"...\r\n.?.", "2:2 '?' is not in the legend"},
         {"01", "1:1 '0' is not in the legend: 0 is floor in some"},
         {"...\n..", "2:3 this row has 2 cells"},
         {"..\n\n..", "2:1 a blank line"},
         {"SG\n.S", "2:2 a second 'S'"},
         {"S . #\n. . G", "1:2 every second column"},
         {" S #\n  .G", "1:1 every row begins with spaces"},
         {"S  . \n#..G ", "1:5 every row ends with spaces"},
         {"    \nS  G", "1:1 this line is all spaces"},
         {"\x1b", "1:1 '\\x1b'"},
         {std::string("\xFF\xFE.\0", 4), "1:1 '\\xff' is not in the legend: a cell is one ASCII character; the file"},
         {std::string(32768, '.'), "1:1 a map of 32768 by 1 is too large"}});
}

TEST_CASE("short rows cannot make a huge grid of a small text") {
    std::string text = "# " + std::string(30000, '#');
    for (int i = 0; i < 8000; ++i) text += "\n#";
    CHECK(read_ascii(text, Legend::standard(), std::pmr::null_memory_resource()).error().line == 2);
}

TEST_CASE("a legend can be replaced, and marks the start and the goal") {
    const Legend legend = Legend().set("_G", 1).set('~', 200).set_start('@').set_goal('>', 200);
    const AsciiMap map = read_ascii("G~>\n@__", legend).value();
    CHECK(map.start == Cell{0, 1});
    CHECK(map.goal == Cell{2, 0});
    CHECK(map.grid.at({2, 0}) == 200);
    CHECK(draw_ascii(map.grid, {{0, 1}, {1, 1}, {-7, 9}, {2, 0}}, legend) == "_~>\n@*_\n");
    CHECK_THROWS_AS(read_ascii("#", legend).value(), std::invalid_argument);
}

TEST_CASE("readers build the grid in the given memory") {
    std::pmr::memory_resource* const no_memory = std::pmr::null_memory_resource();
    CHECK_THROWS_AS(read_ascii(".", Legend::standard(), no_memory), std::bad_alloc);
    CHECK_THROWS_AS(read_csv("1", TileLegend::costs(), no_memory), std::bad_alloc);
    CHECK_THROWS_AS(read_moving_ai_map("type octile\nheight 1\nwidth 1\nmap\n.", Legend::moving_ai(), no_memory),
                    std::bad_alloc);
}

TEST_CASE("Moving AI maps") {
    const std::string header = "type octile\nheight 2\nwidth 4\nmap\n";
    check_cases([](const std::string& text) { return read_moving_ai_map(text); },
                {{header + ".GS@\nOTW.\n", "...#/###./"},
                 {header + ".gs@\notw.\n", "...#/###./"},
                 {"Type octile \r\nwidth\t2\r\nheight 1\r\n\r\nmap\r\n.@ ", ".#/"}});
    const auto without_memory = [](const std::string& text) {
        return read_moving_ai_map(text, Legend::moving_ai(), std::pmr::null_memory_resource());
    };
    check_cases(without_memory, {{"type octile-corner\n", "1:6 the type is 'octile-corner'"},
                                 {"type octile\nheight -2", "2:8 '-2' is not a size"},
                                 {"type octile\nheight 4000000000\n", "2:8 a map of 1 by 4000000000"},
                                 {"type octile\nheight 32767\nwidth 32767\n", "3:7 a map of 32767 by 32767"},
                                 {"type octile\nheight 16384\nwidth 16384\nmap\n",
                                  "5:1 the header declares 16384 rows, but there are 0"},
                                 {header + "....\n...\n", "6:4 this row has 3 cells"},
                                 {header + "..x.", "5:3 'x'"},
                                 {header + "....\n....\n....", "7:1 the header declares 2 rows, but there are more"}});
}

TEST_CASE("Moving AI scenarios") {
    for (const char* text : {"version 1\n7\tmy map\t9\t5\t8\t1\t2\t4\t7.24\n",
                             "version 1.0\r\n7 a 9 5 8 1 2 4 7.24\r\n\r\n", "7 a 8 1 2 4 7.24"}) {
        const std::vector<ScenarioQuery> queries = read_moving_ai_scenario(text).value();
        REQUIRE(queries.size() == 1);
        CHECK(queries[0].start == Cell{8, 1});
        CHECK(queries[0].goal == Cell{2, 4});
        CHECK(queries[0].matches(7.2426));
        CHECK_FALSE(queries[0].matches(7.25));
    }
    const auto error = [](const char* text) { return to_string(read_moving_ai_scenario(text).error()); };
    CHECK(error("version 2") == "line 1, column 9: the version is '2', but must be 1");
    CHECK(error("version 1\n0 a 9 5 1 5 0 0 1") == "line 2, column 11: '5' is outside a map of 9 by 5");
    CHECK(error("0 a 0 0 1 1 1,41") == "line 1, column 13: '1,41' is not a cost, such as 3.41421");
    CHECK(read_moving_ai_scenario("version 1\n0 a 0 0 1 1 2").error().line == 2);
}

TEST_CASE("CSV reads the same however it is saved, or names the cause") {
    const auto read = [](const std::string& text) { return read_csv(text, TileLegend::costs()); };
    for (const char* text : {"1,1,0\n0,3,1\n", "1,1,0,\r\n0,3,1", "\357\273\2771;1;0\n0;3;1", "1\t1\t0\n0\t3\t1",
                             " 1  1 0\n 0  3 1", "\"1\", \"1\" ,0\n0,3,1", "Level 1,,\n,,\n1,1,0\n,,\n\n0,3,1\n,,\n",
                             "sep=;\n;1;1;0;\n;0;3;1;", "1.0,1e0,0\n0,+3,1", "{\n {1, 1, 0},\n {0, 3, 1}\n};"}) {
        check_cases(read, {{text, clean_rows}});
    }
    check_cases(read, {{"", "1:1 there is no map"},
                       {"1,1\n1", "2:2 this row has 1 cells"},
                       {"1,,1", "1:3 a cell is blank"},
                       {",1\n1,1", "1:1 a cell is blank"},
                       {"1,256", "1:3 tile 256 is not"},
                       {"1;1,5", "1:3 '1,5' is not a tile"},
                       {"1;1.000", "1:3 '1.000'"},
                       {"rock,rock\n1,1", "1:1 'rock' is neither"},
                       {"1,1\n1,O", "2:3 'O' is neither"},
                       {"<map>", "1:1 this is XML"}});
    CHECK(format_result(read_csv("x,,\n,,\n,x,", TileLegend().set_named("", 1).set_named("x", wall))) ==
          "#../.../.#./");
}

TEST_CASE("a CSV past the limits is rejected at its first row, and blank rows do not count") {
    const auto read = [](const std::string& text) { return read_csv(text, TileLegend::costs()); };
    const auto repeat = [](const std::string& text, int count) {
        std::string result;
        for (int i = 0; i < count; ++i) result += text;
        return result;
    };
    const std::string row = repeat("1,", 16384) + "1\n";
    check_cases(read, {{row + repeat("1\n", 16383), "1:1 a map of 16385 by 16384 is too large"},
                       {repeat("1,", 70000), "1:1 a map has at most 32767 columns"},
                       {repeat("01", 20000), "1:1 a map of 40000 by 1 is too large"}});
    CHECK(read(row + repeat(",,\n", 20000) + row).value().height() == 2);
}

TEST_CASE("Tiled's ids, flags and names") {
    const TileLegend exported =
        TileLegend(TileIds::tiled_export).set_empty(1).set(0, wall).set(4, 3).set_named("ice", 1);
    CHECK(format_result(read_csv("ice,-1,0\r\n-2147483648,-2147483644,-1\r\n", exported)) == clean_rows);
    CHECK(read_csv("-2.14748E+09", TileLegend::empty_is_floor(TileIds::tiled_export)).error().line == 1);
}

TEST_CASE("a title, a size line or a ruler above an ASCII map is skipped or reported") {
    const std::string room = "#####\n#S G#\n#####\n";
    for (const char* header : {"5 3\n", "3x5\n", "5\n3\n", "Level 1\n", "; Sewer\n\n5, 3\n", "Title\n\n", "01234\n",
                               "0   0\n01234\n", "For\xC3\xAAt noire\r\n"}) {
        check_cases([](const std::string& text) { return read_ascii(text); }, {{header + room, "#####/#...#/#####/"}});
    }
    check_cases([](const std::string& text) { return read_ascii(text); },
                {{"12345\n" + room, "1:1 this line may be a ruler: pass AsciiFormat{.header_line_count = 1}"},
                 {"7 3\n" + room, "1:1 this line may be a ruler or a size, but the map is 5 by 3"},
                 {"1 2 3\n" + room, "1:1 this line may be a ruler or a size"},
                 {"3 2\n...\n...", "1:1 this line may be the map's size"},
                 {"Title\n" + room, "1:1 'T' is not in the legend, and this line may be a title"},
                 {"xx\n" + room, "1:1 'x' is not in the legend"},
                 {"1.#\n2..\n3..\n4#.", "1:1 the first column may be row numbers"},
                 {"123\n456", ".23/456/"},
                 {"2\n3", "2/3/"}});
    CHECK(read_ascii("5 3\n" + room)->start == Cell{1, 1});
    CHECK(format_result(read_ascii("1234\n..#.", Legend::standard(), {.header_line_count = 1})) == "..#./");
    CHECK(format_result(read_ascii("1234\n..#.", Legend::standard(), {.header_line_count = 0})) == ".234/..#./");
}

TEST_CASE("CSV labels and rows of digits are detected or reported") {
    const TileLegend legend = TileLegend::empty_is_floor();
    const std::string expected = ".#./.#./.../";
    check_cases([&](const std::string& text) { return read_csv(text, legend); },
                {{",0,1,2\n0,0,1,0\n1,0,1,0\n2,0,0,0\n", expected},
                 {"Map\n;A;B;C\n1;0;1;0\n2;0;1;0\n3;0;0;0\n", expected},
                 {"010\n010\n000\n", expected},
                 {"0,1\n1,0", ".#/#./"},
                 {"0,1,2\n0,1,0\n", "1:1 this row may be column numbers: pass CsvFormat{.has_header = true}"},
                 {"0,0,1\n1,0,1\n2,0,0", "1:1 the first column may be row numbers: pass CsvFormat{.has_index = true}"},
                 {"111\n101\n", "1:1 each digit may be a tile, with no separator: pass CsvFormat{.has_digit_rows"},
                 {"3\n010\n", "2:4 this row has 3 cells"},
                 {"010\n01\n", "2:3 this row has 2 cells"},
                 {",,\n,1,\n,,\n", "2:1 only walls are filled in, so blank cells may be floor: give them a terrain"},
                 {"-1,0\n-1,-1", "1:1 tile -1 is negative, as in Tiled's CSV export: make the legend with TileIds::"},
                 {"0,-1.0", "1:3 tile -1 is negative"}});
    const auto read = [&](const char* text, const CsvFormat& format) {
        return format_result(read_csv(text, legend, format));
    };
    CHECK(read("0,1,2\n0,1,0", {.has_header = true}) == ".#./");
    CHECK(read("0,1,2\n0,1,0", {.has_header = false}) == ".##/.#./");
    CHECK(read("a,b,c\n0,1,0", {.has_header = true}) == ".#./");
    CHECK(read("0,0,1\n1,0,1\n2,0,0", {.has_index = true}) == ".#/.#/../");
    CHECK(read("0,0,1\n1,0,1\n2,0,0", {.has_index = false}) == "..#/#.#/#../");
    CHECK(read("north,0,1\nsouth,1,0", {.has_index = true}) == ".#/#./");
    CHECK(read("y,0,1\n7,1,0", {.has_header = true, .has_index = true}) == "#./");
    CHECK(read("110\n101", {.has_digit_rows = true}) == "##./#.#/");
    CHECK(read("110\n101", {.has_digit_rows = false}) == "#/#/");
    CHECK(format_result(read_csv(",,\n,1,\n,,\n", TileLegend(legend).set_named("", 1))) == ".../.#./.../");
    CHECK(format_result(read_csv(",0,1\n0,,1\n1,,\n", TileLegend(legend).set_named("", 1))) == ".#/../");
    CHECK(format_result(read_csv("-1,0", TileLegend(legend).set(-1, wall))) == "#./");
}

TEST_CASE("CSV quoting follows RFC 4180") {
    const TileLegend legend = TileLegend::costs().set_named("a\"b", 2).set_named("c,d;e", 3).set_named("f\ng", 4);
    check_cases([&](const std::string& text) { return read_csv(text, legend); },
                {{"1,\"a\"\"b\"\n\"c,d;e\",\"f\r\ng\"\r\n1,1", ".2/34/../"},
                 {"\"A title,\non two lines\"\n1,a\"b", ".2/"},
                 {"1,1\n1,\"1", "2:3 this quote is never closed"},
                 {"1,\"1\"1", "1:3 '\"1\"1' is neither"}});
}
