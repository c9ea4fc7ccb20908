// Jobs from pmcxcl's keywords, one after another, for a caller that has its arrays in memory.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "array_view.hpp"
#include "job.hpp"
#include "json_dialect.hpp"

namespace mcxcl {

struct KeywordArrays {
    std::optional<ArrayView>
        volume;  ///< `vol`: x, y, z, or the values of a voxel and then those; with four axes, the first is fastest
    std::string volume_identity;          ///< differs whenever the volume's type, shape, order or bytes do
    std::optional<ArrayView> pattern;     ///< `srcpattern`, in the order of Source::patterns
    std::optional<ArrayView> seeds;       ///< `seed`, if it is an array: (16, photons), the first fastest
    std::optional<ArrayView> detections;  ///< `detphotons`: floats (cells, photons), likewise
};

/// Keeps its last job, so that a volume is decoded and checked only when it changes.
class KeywordReader {
public:
    KeywordReader();
    ~KeywordReader();

    /// `keywords` is an object. Throws InputError, in the keywords' own names.
    Job& read(const Json& keywords, const KeywordArrays& arrays, std::vector<std::string> source_types);

    /// Goes up each time that a job has another volume or voxel size than the last.
    [[nodiscard]] std::uint64_t volume_number() const { return volume_number_; }

private:
    Job job_;
    std::unique_ptr<Json> recipe_;
    std::uint64_t volume_number_ = 0;
};

}  // namespace mcxcl
