#include "media_format.hpp"

#include <algorithm>
#include <cmath>

#include "host_memory.hpp"
#include "shapes.hpp"
#include "sizes.hpp"
#include "validation.hpp"

namespace mcxcl {

namespace {

/// The optical properties, in the order that the formats number them.
constexpr std::array voxel_planes{&Volume::mua, &Volume::mus, &Volume::g, &Volume::n};
constexpr std::array medium_properties{&Medium::mua, &Medium::mus, &Medium::g, &Medium::n};

using HalfWords = std::array<std::uint16_t, 2>;
using FourBytes = std::array<std::uint8_t, 4>;

template <typename LabelOf>
void fill_labels(Volume& volume, std::uint32_t largest, const LabelOf& label_of) {
    volume.labels = make_labels(volume.voxel_count(), largest);
    std::visit(
        [&]<typename Label>(std::vector<Label>& labels) {
            for (std::uint64_t voxel = 0; voxel < labels.size(); ++voxel) {
                labels[voxel] = static_cast<Label>(label_of(voxel));
            }
        },
        volume.labels);
}

template <typename LabelOf>
void fill_labels(Volume& volume, const LabelOf& label_of) {
    std::uint32_t largest = 0;
    for (std::uint64_t voxel = 0, end = volume.voxel_count(); voxel < end; ++voxel) {
        largest = std::max<std::uint32_t>(largest, label_of(voxel));
    }
    fill_labels(volume, largest, label_of);
}

/// Background voxels get the outside's value, so that every entry is a legal one.
template <typename ValueOf>
void fill_plane(Scene& scene, std::size_t property, const ValueOf& value_of) {
    auto& volume = scene.volume;
    auto& plane = volume.*voxel_planes.at(property);
    require_host_memory(checked_product({volume.voxel_count(), sizeof(float)}), "the voxels' optical properties");
    plane.assign(volume.voxel_count(), scene.media.front().*medium_properties.at(property));
    for (std::uint64_t voxel = 0; voxel < plane.size(); ++voxel) {
        if (volume.label(voxel) != 0) {
            plane[voxel] = static_cast<float>(value_of(voxel));
        }
    }
}

void mark_non_zero_records(const VoxelRecords& records, Scene& scene) {
    fill_labels(scene.volume, 1, [&](std::uint64_t voxel) { return records.values.as<std::uint32_t>(voxel) != 0; });
}

std::uint32_t at_most(std::uint32_t most, std::uint32_t value, const VoxelRecords& records, std::uint64_t voxel) {
    if (value > most) {
        throw InputError("the last field of voxel {} is {}, but must be from 0 to {}", voxel_name(records.size, voxel),
                         value, most);
    }
    return value;
}

/// The property that lies this fraction of the way from medium 1 to medium 2.
double between_media(const Scene& scene, std::size_t property, double fraction) {
    const auto member = medium_properties.at(property);
    return std::lerp(double{scene.media[1].*member}, double{scene.media[2].*member}, fraction);
}

/// The half-precision formats give mua and mus per voxel edge, and their signs mean nothing.
double half_property(const Scene& scene, std::size_t property, std::uint16_t bits) {
    return std::abs(half_value(bits)) / (property < 2 ? scene.voxel_size : 1);
}

void decode_labels(VoxelRecords& records, Scene& scene) {
    if (records.values.element == Element::u8) {
        scene.volume.labels = std::move(records.values.bytes);
        return;
    }
    fill_labels(scene.volume, [&](std::uint64_t voxel) {
        const double value = records.values[voxel];
        const auto label = value >= 0 && value <= UINT32_MAX ? static_cast<std::uint32_t>(std::llrint(value)) : 0;
        // An image that was stored with a scale factor holds its labels only nearly.
        if (!(std::abs(value - label) <= std::min(1e-3 * label, 0.05))) {
            throw InputError(
                "voxel {} holds {:g}, but a label is a whole number from 0; for optical properties, set "
                "MediaFormat",
                voxel_name(records.size, voxel), value);
        }
        return label;
    });
}

void decode_floats(VoxelRecords& records, Scene& scene) {
    const auto channels = records.channels;
    const auto value = [&](std::uint64_t voxel, std::size_t property) {
        return records.values[voxel * channels + property];
    };
    fill_labels(scene.volume, 1, [&](std::uint64_t voxel) {
        const double mua = value(voxel, 0);
        return !std::isnan(mua) && (channels == 1 ? mua != 0 || !std::signbit(mua) : !std::isnan(value(voxel, 1)));
    });
    for (std::size_t property = 0; property < channels; ++property) {
        fill_plane(scene, property, [&](std::uint64_t voxel) { return value(voxel, property); });
    }
    // Voxels that give all four properties need no medium of their own, but their label needs a row.
    scene.media.resize(std::max<std::size_t>(scene.media.size(), 2));
}

void decode_halves(VoxelRecords& records, Scene& scene) {
    mark_non_zero_records(records, scene);
    for (std::size_t property = 0; property < 2; ++property) {
        fill_plane(scene, property, [&](std::uint64_t voxel) {
            return half_property(scene, property, records.values.as<HalfWords>(voxel).at(property));
        });
    }
}

void decode_byte_fractions(VoxelRecords& records, Scene& scene) {
    mark_non_zero_records(records, scene);
    for (std::size_t property = 0; property < 4; ++property) {
        const std::uint32_t whole = property == 3 ? 127 : 255;
        fill_plane(scene, property, [&](std::uint64_t voxel) {
            const double part = at_most(whole, records.values.as<FourBytes>(voxel).at(property), records, voxel);
            return between_media(scene, property, part / whole);
        });
    }
}

void decode_short_fractions(VoxelRecords& records, Scene& scene) {
    mark_non_zero_records(records, scene);
    for (std::size_t property = 0; property < 2; ++property) {
        fill_plane(scene, property, [&](std::uint64_t voxel) {
            const auto part = records.values.as<HalfWords>(voxel).at(property);
            return between_media(scene, property,
                                 at_most(property == 0 ? 65535 : 32767, part, records, voxel) / 65535.0);
        });
    }
}

/// One of the three whole numbers or values that a voxel holds in place of its packed fields.
std::uint32_t spread_field(const VoxelRecords& records, std::uint64_t voxel, std::size_t field, std::uint32_t most) {
    const double value = records.values[3 * voxel + field];
    if (!(value >= 0 && value <= most) || value != std::floor(value)) {
        throw InputError("value {} of voxel {} is {:g}, but must be a whole number from 0 to {}", field,
                         voxel_name(records.size, voxel), value, most);
    }
    return static_cast<std::uint32_t>(value);
}

struct Replacement {
    std::uint32_t label;
    std::size_t property;
    double value;
};

Replacement replacement_at(const VoxelRecords& records, const Scene& scene, std::uint64_t voxel) {
    constexpr int label_bits = 14;
    constexpr std::uint32_t largest_label = (1U << label_bits) - 1;
    if (records.channels == 3) {
        return {spread_field(records, voxel, 2, largest_label), spread_field(records, voxel, 1, 3),
                records.values[3 * voxel]};
    }
    const auto words = records.values.as<HalfWords>(voxel);
    const auto property = std::size_t{words[0]} >> label_bits;
    return {words[0] & largest_label, property, half_property(scene, property, words[1])};
}

void decode_label_plus(VoxelRecords& records, Scene& scene) {
    std::array<bool, 4> replaced{};
    fill_labels(scene.volume, [&](std::uint64_t voxel) {
        const auto replacement = replacement_at(records, scene, voxel);
        replaced.at(replacement.property) |= replacement.label != 0;
        return replacement.label;
    });
    for (std::size_t property = 0; property < replaced.size(); ++property) {
        if (!replaced.at(property)) {
            continue;
        }
        fill_plane(scene, property, [&](std::uint64_t voxel) -> double {
            const auto replacement = replacement_at(records, scene, voxel);
            // A label without a row is for validation to report.
            const auto row = std::min<std::size_t>(replacement.label, scene.media.size() - 1);
            return replacement.property == property ? replacement.value
                                                    : scene.media[row].*medium_properties.at(property);
        });
    }
}

/// Two labels, and the second's share.
std::array<std::uint32_t, 3> mixture_at(const VoxelRecords& records, std::uint64_t voxel) {
    if (records.channels == 3) {
        return {spread_field(records, voxel, 0, UINT8_MAX), spread_field(records, voxel, 1, UINT8_MAX),
                spread_field(records, voxel, 2, Mixture::whole_share)};
    }
    const auto labels = records.values.as<FourBytes>(voxel);
    return {labels[0], labels[1],
            at_most(Mixture::whole_share, records.values.as<HalfWords>(voxel)[1], records, voxel)};
}

void decode_mixtures(VoxelRecords& records, Scene& scene) {
    auto& mixtures = scene.volume.mixtures;
    require_host_memory(records.values.bytes.size(), "the voxels' mixtures");
    mixtures.resize(scene.volume.voxel_count());
    fill_labels(scene.volume, UINT8_MAX, [&](std::uint64_t voxel) {
        const auto fields = mixture_at(records, voxel);
        const std::array labels{static_cast<std::uint8_t>(fields[0]), static_cast<std::uint8_t>(fields[1])};
        const auto share = fields[2];
        if (share == 0 || share == Mixture::whole_share || labels[0] == labels[1]) {
            return labels.at(share == 0 ? 0 : 1);
        }
        if (labels[0] == 0 || labels[1] == 0) {
            throw InputError(
                "voxel {} mixes labels {} and {}, but label 0 cannot be mixed; give air a label of its own",
                voxel_name(records.size, voxel), int{labels[0]}, int{labels[1]});
        }
        mixtures[voxel] = {labels[1], static_cast<std::uint16_t>(share)};
        return labels[0];
    });
}

using FormatKind = MediaFormat::Kind;
constexpr std::array<MediaFormat, 12> format_table{{
    {"byte", 1, FormatKind::labels, Element::u8, 1, 1, decode_labels},
    {"short", 2, FormatKind::labels, Element::u16, 1, 1, decode_labels},
    {"integer", 4, FormatKind::labels, Element::u32, 1, 1, decode_labels},
    {"asgn_float", 96, FormatKind::floats, Element::f32, 4, 1, decode_floats},
    {"svmc", 97, FormatKind::packed, Element::u64, 1, 1, decode_splits},
    {"mixlabel", 98, FormatKind::packed, Element::u32, 1, 1, decode_mixtures},
    {"labelplus", 99, FormatKind::packed, Element::u32, 1, 1, decode_label_plus},
    {"muamus_float", 100, FormatKind::floats, Element::f32, 2, 2, decode_floats},
    {"mua_float", 101, FormatKind::floats, Element::f32, 1, 2, decode_floats},
    {"muamus_half", 102, FormatKind::packed, Element::u32, 1, 2, decode_halves},
    {"asgn_byte", 103, FormatKind::packed, Element::u32, 1, 3, decode_byte_fractions},
    {"muamus_short", 104, FormatKind::packed, Element::u32, 1, 3, decode_short_fractions},
}};

void require_matching_records(const VoxelRecords& records, const MediaFormat& format) {
    const auto element = records.values.element;
    const auto require = [&](bool matches, const std::string& wanted) {
        if (!matches) {
            throw InputError("each voxel holds {} of type {}, but MediaFormat {} takes {}", records.channels,
                             names_of(element).jdata, format.name, wanted);
        }
    };
    if (format.kind == FormatKind::labels) {
        require(records.channels == 1, "one label");
    } else if (format.kind == FormatKind::floats) {
        require(records.channels == format.channels && element >= Element::f16,
                fmt::format("{} of type single", format.channels));
    } else if (records.channels != 3 || (format.decode != decode_mixtures && format.decode != decode_label_plus)) {
        const auto bytes = names_of(format.element).bytes;
        require(
            records.channels * names_of(element).bytes == bytes && element != Element::f32 && element != Element::f64,
            fmt::format("{} bytes of integers", bytes));
    }
}

}  // namespace

std::span<const MediaFormat> media_formats() {
    return format_table;
}

const MediaFormat& media_format(std::string_view name) {
    return format_table.at(std::ranges::find(format_table, name, &MediaFormat::name) - format_table.begin());
}

void decode_voxels(VoxelRecords records, const MediaFormat& format, Scene& scene) {
    require_matching_records(records, format);
    if (scene.media.size() < format.least_media) {
        throw InputError("MediaFormat {} needs {} rows in Domain.Media, which has {}", format.name, format.least_media,
                         scene.media.size());
    }
    scene.volume = {.size = records.size};
    format.decode(records, scene);
}

}  // namespace mcxcl
