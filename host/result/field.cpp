#include "field.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <future>
#include <utility>
#include <vector>

#include "sizes.hpp"
#include "slabs.hpp"

namespace mcxcl {

namespace paging {

constexpr std::uint64_t page_cells = 512;
constexpr std::uint64_t table_pages = 4096;

/// A pointer whose target is made by the first thread that needs it.
template <typename Target>
class OnDemand {
public:
    [[nodiscard]] Target* find() const { return target_.load(std::memory_order_acquire); }

    Target& get(Slabs& slabs) {
        Target* existing = find();
        if (existing != nullptr) {
            return *existing;
        }
        auto* fresh = new (slabs.take(sizeof(Target))) Target{};
        return target_.compare_exchange_strong(existing, fresh) ? *fresh : *existing;
    }

private:
    std::atomic<Target*> target_ = nullptr;
};

using Halves = std::array<std::int64_t, page_cells>;

/// Few sums need their high half, so it is allocated apart.
struct Page {
    Halves low{};
    OnDemand<Halves> high;

    [[nodiscard]] WideInteger at(std::uint64_t cell) const {
        const Halves* upper = high.find();
        return {low[cell], upper == nullptr ? 0 : (*upper)[cell]};
    }

    void add(std::uint64_t cell, const WideInteger& amount, Slabs& slabs) {
        WideInteger sum{low[cell], 0};
        sum += amount;
        low[cell] = sum.low;
        if (sum.high != 0) {
            high.get(slabs)[cell] += sum.high;
        }
    }
};

using Table = std::array<OnDemand<Page>, table_pages>;

/// Calls visit(page number, first cell within the page, part of `values`) for each page that `values` overlaps.
template <typename Value, typename Visit>
void split_by_page(std::uint64_t first, std::span<Value> values, Visit visit) {
    while (!values.empty()) {
        const auto count = std::min<std::uint64_t>(values.size(), page_cells - first % page_cells);
        visit(first / page_cells, first % page_cells, values.first(count));
        first += count;
        values = values.subspan(count);
    }
}

}  // namespace paging

using namespace paging;

std::uint64_t FieldShape::cell_count() const {
    return checked_product({patterns, size[0], size[1], size[2], gates, slabs(), parts});
}

FieldShape field_shape(const Scene& scene) {
    const auto sources = scene.source.selection < 0 ? scene.source.emitters.size() : 1;
    const auto detectors = scene.replay && scene.replay->detector < 0 ? scene.detectors.size() : 1;
    return {.patterns = scene.source.pattern_count,
            .size = scene.volume.size,
            .gates = scene.gates.count,
            .detectors = static_cast<std::uint32_t>(detectors),
            .sources = static_cast<std::uint32_t>(sources),
            .parts = scene.is_complex() ? 2U : 1U};
}

struct Field::Pages {
    std::uint64_t cell_count;
    std::vector<OnDemand<Table>> tables;
    Slabs slabs;
    std::future<void> preparation;

    explicit Pages(std::uint64_t cells) : cell_count(cells), tables(divide_up(cells, page_cells * table_pages)) {}

    [[nodiscard]] std::uint64_t count() const { return divide_up(cell_count, page_cells); }

    [[nodiscard]] const Page* find(std::uint64_t page) const {
        const Table* table = tables[page / table_pages].find();
        return table == nullptr ? nullptr : (*table)[page % table_pages].find();
    }

    OnDemand<Page>& entry(std::uint64_t page) { return tables[page / table_pages].get(slabs)[page % table_pages]; }
};

Field::Field(std::uint64_t cell_count) : pages_(std::make_unique<Pages>(cell_count)) {}
Field::Field(Field&&) noexcept = default;
Field& Field::operator=(Field&&) noexcept = default;
Field::~Field() = default;

std::uint64_t Field::cell_count() const {
    return pages_->cell_count;
}

std::uint64_t Field::allocated_bytes() const {
    return pages_->slabs.bytes();
}

void Field::prepare(std::uint64_t cells) {
    const auto bytes = std::min(cells, cell_count()) / page_cells * sizeof(Page);
    pages_->preparation =
        std::async(std::launch::async,
                   [&slabs = pages_->slabs, bytes, earlier = std::move(pages_->preparation)] { slabs.touch(bytes); });
}

void Field::add(std::uint64_t first, std::span<const WideInteger> sums) {
    split_by_page(first, sums, [this](std::uint64_t number, std::uint64_t cell, std::span<const WideInteger> part) {
        if (std::ranges::all_of(part, [](const WideInteger& sum) { return sum == WideInteger{}; })) {
            return;
        }
        Page& page = pages_->entry(number).get(pages_->slabs);
        for (const auto& sum : part) {
            page.add(cell++, sum, pages_->slabs);
        }
    });
}

void Field::add(const Field& other) {
    if (cell_count() == 0) {
        *this = Field(other.cell_count());
    }
    other.visit([this](std::uint64_t first, std::span<const WideInteger> sums) { add(first, sums); });
}

void Field::add(Field&& other) {
    if (allocated_bytes() == 0 && other.cell_count() > 0) {
        pages_ = std::move(other.pages_);
    } else {
        add(std::as_const(other));
    }
}

void Field::visit(const std::function<void(std::uint64_t, std::span<const WideInteger>)>& take) const {
    std::array<WideInteger, page_cells> block;
    for (std::uint64_t number = 0; number < pages_->count(); ++number) {
        if (pages_->find(number) != nullptr) {
            const auto first = number * page_cells;
            const auto sums = std::span(block).first(std::min(page_cells, cell_count() - first));
            read(first, sums);
            take(first, sums);
        }
    }
}

void Field::read(std::uint64_t first, std::span<WideInteger> sums) const {
    split_by_page(first, sums, [this](std::uint64_t number, std::uint64_t cell, std::span<WideInteger> part) {
        const Page* page = pages_->find(number);
        for (auto& sum : part) {
            sum = page == nullptr ? WideInteger{} : page->at(cell++);
        }
    });
}

void Field::read(std::uint64_t first, std::span<double> values, std::uint64_t stride) const {
    const double unit = std::ldexp(1.0, -fraction_bits);
    while (!values.empty()) {
        const Page* page = pages_->find(first / page_cells);
        const auto cell = first % page_cells;
        const auto part = values.first(std::min<std::uint64_t>(values.size(), divide_up(page_cells - cell, stride)));
        if (page == nullptr) {
            std::ranges::fill(part, 0.0);
        } else if (page->high.find() == nullptr) {
            for (std::size_t index = 0; index < part.size(); ++index) {
                part[index] = static_cast<double>(page->low[cell + index * stride]) * unit;
            }
        } else {
            for (std::size_t index = 0; index < part.size(); ++index) {
                part[index] = page->at(cell + index * stride).value() * unit;
            }
        }
        first += part.size() * stride;
        values = values.subspan(part.size());
    }
}

bool Field::is_untouched(std::uint64_t first, std::uint64_t count) const {
    for (auto number = first / page_cells; number < divide_up(first + count, page_cells); ++number) {
        if (pages_->find(number) != nullptr) {
            return false;
        }
    }
    return true;
}

bool Field::operator==(const Field& other) const {
    if (cell_count() != other.cell_count()) {
        return false;
    }
    const auto at = [](const Page* page, std::uint64_t cell) {
        return page == nullptr ? WideInteger{} : page->at(cell);
    };
    for (std::uint64_t number = 0; number < pages_->count(); ++number) {
        const Page* ours = pages_->find(number);
        const Page* theirs = other.pages_->find(number);
        for (std::uint64_t cell = 0; cell < page_cells && ours != theirs; ++cell) {
            if (at(ours, cell) != at(theirs, cell)) {
                return false;
            }
        }
    }
    return true;
}

}  // namespace mcxcl
