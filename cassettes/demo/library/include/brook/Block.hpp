#pragma once

#include <cstddef>
#include <vector>

/// Everything in Brook.
namespace brook {

/// One reading of a signal.
using Sample = float;

/// How a filter treats the samples beyond a block's ends.
enum class Edge {
    Zero,   ///< They are silence.
    Repeat  ///< They repeat the nearest sample.
};

/// A run of samples taken at one rate.
struct Block {
    std::vector<Sample> samples;  ///< Oldest first.
    unsigned rate = 48000;        ///< Samples a second.

    /// How long the block lasts, in seconds.
    double Duration() const;
};

/// The largest magnitude in a block.
Sample Peak(const Block& block);

}
