// The command line of the two demos, which need only the standard library.
#pragma once

#include <exception>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "parse.hpp"

namespace example {

struct DemoArguments {
    std::optional<std::string> svg_path;
    bool prints_trace = false;
    std::vector<std::string> operands;
};

/// Prints `help` if requested, or else calls `run`. An exception becomes a message and exit status 2.
inline int run_demo_main(int argc, char** argv, const char* name, const char* help, void (*run)(const DemoArguments&)) {
    try {
        DemoArguments arguments;
        for (int i = 1; i < argc; ++i) {
            const std::string_view argument = argv[i];
            if (argument == "--help" || argument == "-h") {
                std::cout << help;
                return 0;
            }
            if (argument == "--trace") {
                arguments.prints_trace = true;
            } else if (argument == "--svg" && i + 1 < argc) {
                arguments.svg_path = argv[++i];
            } else if (argument.starts_with("--svg=")) {
                arguments.svg_path = argument.substr(argument.find('=') + 1);
            } else if (argument.starts_with("--")) {
                throw std::runtime_error(std::string(argument) + " is unknown or lacks its value: see --help");
            } else {
                arguments.operands.emplace_back(argument);
            }
        }
        run(arguments);
        return 0;
    } catch (const std::exception& error) {
        std::cerr << name << ": " << error.what() << '\n';
        return 2;
    }
}

}  // namespace example
