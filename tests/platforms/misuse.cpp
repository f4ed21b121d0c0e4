// Built without exceptions: misuse must print its message and abort.
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <gridwend/grid.hpp>

int main() {
    static_cast<void>(std::signal(SIGABRT, [](int) {
        static_cast<void>(std::fputs("aborted\n", stderr));
        std::_Exit(0);
    }));
    gridwend::Grid(2, 2).set({0, 0}, 256);
    return 1;
}
