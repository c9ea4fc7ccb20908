#include "jdata_array.hpp"

#include <utility>

namespace mcxcl {

JDataArray label_array(const Volume& volume) {
    const auto view = [&volume]<typename Label>(const std::vector<Label>& labels) {
        const std::string_view type = sizeof(Label) == 1 ? "uint8" : (sizeof(Label) == 2 ? "uint16" : "uint32");
        return voxel_array<Label>(type, volume.size,
                                  [values = labels.data()](std::uint64_t voxel) { return values[voxel]; });
    };
    return std::visit(view, volume.labels);
}

JDataArray float_array(std::span<const float> values, std::vector<std::uint64_t> shape, bool first_index_fastest) {
    return {"single", std::move(shape), first_index_fastest, source_of(std::as_bytes(values))};
}

}  // namespace mcxcl
