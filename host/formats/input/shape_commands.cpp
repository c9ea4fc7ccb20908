#include "shape_commands.hpp"

#include <nlohmann/json.hpp>

#include "setting_values.hpp"
#include "vector_algebra.hpp"

namespace mcxcl {

namespace {

constexpr Interval tag_range{0, UINT32_MAX};
constexpr Interval shape_length{0, allowed::coordinate.most};

Setting triple(std::string_view key, std::string_view help, Interval range = allowed::coordinate) {
    return {key, ValueType::numbers, help, "", "", true, range, {3, 3}};
}

Setting tagged(std::string_view key, std::string_view help, std::vector<Setting> members) {
    members.insert(members.begin(), {"Tag", ValueType::integer, "The label to draw", "", "0", false, tag_range});
    return {.key = key, .type = ValueType::record, .help = help, .members = std::move(members)};
}

Vector3 whole_parts(Vector3 vector) {
    return {std::trunc(vector[0]), std::trunc(vector[1]), std::trunc(vector[2])};
}

shape::Cylinder read_cylinder(const Json& value, const std::string& path) {
    const shape::Cylinder cylinder{value["C0"], value["C1"], value["R"]};
    if (length(difference(cylinder.end, cylinder.start)) == 0) {
        throw InvalidValue(path, "has C0 and C1 both at {}, but its ends must differ", quoted_value(value["C0"]));
    }
    return cylinder;
}

void read_planes(const std::string& name, const Json& value, const std::string& path, std::vector<Shape>& shapes) {
    const auto axis = static_cast<std::size_t>(name.front() - 'X');
    if (name.ends_with("Slabs")) {
        for (const auto& bounds : value["Bound"]) {
            shapes.push_back({shape::Slab{axis, bounds[0], bounds[1]}, value["Tag"]});
        }
        return;
    }
    for (const auto& layer : value) {
        tag_range.require(path + " tag", layer[2]);
        const auto bounds = whole_parts(layer);
        shapes.push_back({shape::Slab{axis, bounds[0], bounds[1]}, layer[2]});
    }
}

void read_command(const std::string& name, const Json& value, const std::string& path, std::vector<Shape>& shapes) {
    const auto add = [&](auto form) { shapes.push_back({form, value["Tag"]}); };
    if (name == "Origin") {
        shapes.push_back({shape::Origin{value}});
    } else if (name == "Grid") {
        add(shape::Grid{value["Size"]});
    } else if (name == "Sphere") {
        add(shape::Sphere{value["O"], value["R"]});
    } else if (name == "Box") {
        add(shape::Box{value["O"], value["Size"]});
    } else if (name == "Subgrid") {
        add(shape::Subgrid{whole_parts(value["O"]), whole_parts(value["Size"])});
    } else if (name == "Cylinder") {
        add(read_cylinder(value, path));
    } else if (name == "UpperSpace") {
        add(shape::UpperSpace{value["Coef"]});
    } else if (name != "Name") {
        read_planes(name, value, path, shapes);
    }
}

}  // namespace

Setting shape_settings() {
    using enum ValueType;
    const Setting radius{"R", real, "Radius", "", "", true, shape_length};
    std::vector<Setting> members{
        {"Name", anything, "A comment"},
        {"Origin",
         numbers,
         "Subtracted from later boxes, subgrids and cylinders",
         "",
         "",
         false,
         allowed::coordinate,
         {3, 3}},
        tagged("Grid", "A new volume, full of the tag",
               {triple("Size", "Voxels along each axis", allowed::axis_length)}),
        tagged("Sphere", "A ball", {triple("O", "Centre"), radius}),
        tagged("Box", "A box", {triple("O", "Lowest corner"), triple("Size", "Edges", shape_length)}),
        tagged("Subgrid", "A box of whole voxels",
               {triple("O", "First voxel, counted from 1"), triple("Size", "Voxels, less one", shape_length)}),
        tagged("Cylinder", "A cylinder", {triple("C0", "One end of the axis"), triple("C1", "The other end"), radius}),
        tagged("UpperSpace", "The half-space A x + B y + C z > D",
               {{"Coef", numbers, "A, B, C and D", "", "", true, Interval{-1e20, 1e20}, {4, 4}},
                {"Equ", anything, "A comment"}}),
    };
    constexpr Interval plane_range{INT32_MIN, UINT32_MAX};
    for (const auto* key : {"XLayers", "YLayers", "ZLayers"}) {
        members.push_back({key, rows, "First plane, last plane (from 1) and tag", "", "", false, plane_range, {3, 3}});
    }
    for (const auto* key : {"XSlabs", "YSlabs", "ZSlabs"}) {
        members.push_back(tagged(key, "Slabs across an axis",
                                 {{"Bound", rows, "First and last plane, from 1", "", "", true, plane_range, {2, 2}}}));
    }
    return {.key = "Shapes", .type = commands, .help = "Commands that draw the volume", .members = std::move(members)};
}

std::vector<Shape> read_shapes(const Json& commands) {
    std::vector<Shape> shapes;
    for (std::size_t index = 0; index < commands.size(); ++index) {
        for (const auto& [name, value] : commands[index].get_ref<const Json::object_t&>()) {
            read_command(name, value, member_path(entry_path("Shapes", index), name), shapes);
        }
    }
    return shapes;
}

void append_shape_commands(Json& list, const Json& commands, bool counts_from_one) {
    if (!commands.empty() && (counts_from_one || !list.empty())) {
        const int corner = counts_from_one ? 1 : 0;
        list.push_back({{"Origin", {corner, corner, corner}}});
    }
    list.insert(list.end(), commands.begin(), commands.end());
}

}  // namespace mcxcl
