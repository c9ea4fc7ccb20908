// A JSON tree with large arrays in it, which are streamed when the tree is written.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <ostream>
#include <vector>

#include "compression.hpp"
#include "jdata_array.hpp"

namespace mcxcl {

///     JDataWriter writer(Compression::zlib);
///     tree["Shapes"] = writer.embed(label_array(volume));
///     writer.write_text(tree, std::cout);
class JDataWriter {
public:
    explicit JDataWriter(Compression compression) : compression_(compression) {}

    /// A stand-in for the array, to put anywhere in the tree. Only this writer can write a tree that holds it.
    [[nodiscard]] nlohmann::ordered_json embed(JDataArray array);

    /// Indented JSON, with each list of plain values on one line.
    void write_text(const nlohmann::ordered_json& tree, std::ostream& stream) const;
    /// Binary JData, Draft 2. The stream must be able to seek.
    void write_binary(const nlohmann::ordered_json& tree, std::ostream& stream) const;

private:
    Compression compression_;
    std::vector<JDataArray> arrays_;
};

}  // namespace mcxcl
