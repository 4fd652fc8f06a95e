#pragma once

#include <brook/Block.hpp>

namespace brook {

/// Changes a block in place.
class Filter {
public:
    virtual ~Filter() = default;

    /// Runs the filter over one block.
    virtual void Apply(Block& block) = 0;

    /// Forgets all earlier blocks.
    virtual void Reset() {}
};

/// Multiplies every sample by a factor.
class Gain : public Filter {
public:
    /// A factor of 1 changes nothing.
    explicit Gain(float factor);

    void Apply(Block& block) override;
};

/// Replaces each sample by the mean of its neighbours.
class Smooth : public Filter {
public:
    /// Takes the mean of `n` samples.
    Smooth(std::size_t n, Edge edge);

    void Apply(Block& block) override;
};

}
