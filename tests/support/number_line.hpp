// The simplest space that an AStar can search.
#pragma once

namespace support {

/// The integers. A step to either side costs `cost`.
struct NumberLine {
    using Node = int;

    double cost = 1;

    template <class Step>
    void successors(int node, const Step& step) const {
        step(node - 1, cost);
        step(node + 1, cost);
    }
};

}  // namespace support
