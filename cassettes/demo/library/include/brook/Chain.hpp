#pragma once

#include <brook/Filter.hpp>

#include <memory>

namespace brook {

/// Filters that run one after another.
class Chain {
public:
    /// Adds a filter at the end.
    void Add(std::unique_ptr<Filter> filter);

    /// Runs every filter over the block.
    void Run(Block& block);

    /// Writes the number of filters to standard output.
    void Print() const;

    /// The number of filters.
    int Size() const;

private:
    std::vector<std::unique_ptr<Filter>> m_Filters;
};

}
