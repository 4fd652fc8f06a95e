#include <brook/Chain.hpp>

#include <cstdio>

namespace brook {

void Chain::Add(std::unique_ptr<Filter> filter)
{
    m_Filters.push_back(std::move(filter));
}

void Chain::Print() const
{
    std::printf("%zu filters\n", m_Filters.size());
}

void Chain::Run(Block& block)
{
    for (auto& filter : m_Filters) {
        filter->Apply(block);
    }
}

int Chain::Size() const
{
    return static_cast<int>(m_Filters.size());
}

}
