#include "batch_moments.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "error.hpp"

namespace mcxcl {

namespace {

constexpr std::uint64_t batches_per_doubling = 32;

double square_per_photon(const WideInteger& sum, std::uint64_t photons) {
    return photons == 0 ? 0 : sum.value() * sum.value() / static_cast<double>(photons);
}

}  // namespace

std::uint64_t next_batch_boundary(std::uint64_t done, std::uint64_t photons) {
    const auto step = std::max<std::uint64_t>(std::bit_floor(done) / batches_per_doubling, 1);
    return std::max(std::bit_floor(photons) / 2, (done / step + 1) * step);
}

void BatchMoments::Squares::add(const Field& batch, std::uint64_t photons) {
    ++batches;
    batch.visit([&](std::uint64_t first, std::span<const WideInteger> sums) {
        for (const auto& sum : sums) {
            cells[first++] += square_per_photon(sum, photons);
        }
    });
}

BatchMoments::BatchMoments(std::uint64_t cell_count) : open_(cell_count) {
    if (cell_count > mebibyte) {
        require_host_memory(checked_product({cell_count, 2, sizeof(double)}), "the standard errors");
    }
    in_use_.cells.resize(cell_count);
    upcoming_.cells.resize(cell_count);
}

void BatchMoments::add(const Field& part) {
    open_.add(part);
}

void BatchMoments::close(const Field& total, std::uint64_t photons) {
    in_use_.add(open_, photons - closed_photons_);
    upcoming_.add(open_, photons - closed_photons_);
    open_ = Field(open_.cell_count());
    closed_photons_ = photons;
    if (std::has_single_bit(photons)) {
        std::swap(in_use_, upcoming_);
        upcoming_.batches = 0;
        std::ranges::fill(upcoming_.cells, 0.0);
        upcoming_.add(total, photons);
    }
}

bool BatchMoments::has_enough_batches() const {
    return in_use_.batches >= batches_per_doubling / 2;
}

// With B batches of any sizes, (sum of S_b^2 / n_b - S^2 / n) / (B - 1) estimates one photon's variance without bias.
Field BatchMoments::errors(const Field& total, std::uint64_t photons) const {
    const auto open_photons = photons - closed_photons_;
    const auto batches = in_use_.batches + (open_photons > 0 ? 1 : 0);
    const double factor = static_cast<double>(photons) / static_cast<double>(batches - 1);
    Field errors(total.cell_count());
    std::vector<WideInteger> block;
    total.visit([&](std::uint64_t first, std::span<const WideInteger> sums) {
        block.resize(sums.size());
        open_.read(first, block);
        for (std::size_t cell = 0; cell < sums.size(); ++cell) {
            const double spread = in_use_.cells[first + cell] + square_per_photon(block[cell], open_photons) -
                                  square_per_photon(sums[cell], photons);
            block[cell] = WideInteger::truncated(std::sqrt(std::max(spread, 0.0) * factor));
        }
        errors.add(first, block);
    });
    return errors;
}

void BatchMoments::save(const Encoder& out) const {
    out.put(closed_photons_, in_use_.batches, in_use_.cells, upcoming_.batches, upcoming_.cells, open_);
}

void BatchMoments::load(const Decoder& in) {
    in.get(closed_photons_, in_use_.batches, in_use_.cells, upcoming_.batches, upcoming_.cells, open_);
    if (in_use_.cells.size() != open_.cell_count() || upcoming_.cells.size() != open_.cell_count()) {
        throw InputError("the stored batches do not fit the volume");
    }
}

}  // namespace mcxcl
