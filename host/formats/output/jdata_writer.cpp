#include "jdata_writer.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>
#include <string>
#include <utility>

#include "base64.hpp"

namespace mcxcl {

namespace {

using Tree = nlohmann::ordered_json;

/// A file's name need not be UTF-8, but JSON must be.
std::string plain_text(const Tree& value) {
    return value.dump(-1, ' ', false, Tree::error_handler_t::replace);
}

std::uint64_t element_count(const JDataArray& array) {
    return std::accumulate(array.shape.begin(), array.shape.end(), std::uint64_t{1}, std::multiplies());
}

/// The members that precede an array's data.
Tree annotations(const JDataArray& array, Compression compression, bool zipped) {
    Tree members{{"_ArrayType_", array.type}, {"_ArraySize_", array.shape}};
    if (array.first_index_fastest) {
        members["_ArrayOrder_"] = "c";
    }
    if (zipped) {
        members["_ArrayZipType_"] = compression_names.at(static_cast<std::size_t>(compression));
        members["_ArrayZipSize_"] = element_count(array);
    }
    return members;
}

struct TextForm {
    std::ostream& stream;
    Compression compression;
    const std::vector<JDataArray>& arrays;

    void value(const Tree& tree, std::size_t depth) const {
        if (tree.is_binary()) {
            array(arrays.at(tree.get_binary().subtype()), depth);
        } else if (tree.is_object() && !tree.empty()) {
            members(tree, depth + 1);
            new_line(depth) << '}';
        } else if (tree.is_array()) {
            list(tree, depth);
        } else {
            stream << plain_text(tree);
        }
    }

    std::ostream& new_line(std::size_t depth) const { return stream << '\n' << std::string(depth, '\t'); }

    void members(const Tree& object, std::size_t depth) const {
        for (auto member = object.begin(); member != object.end(); ++member) {
            stream << (member == object.begin() ? '{' : ',');
            new_line(depth) << plain_text(member.key()) << ": ";
            value(member.value(), depth);
        }
    }

    void list(const Tree& items, std::size_t depth) const {
        stream << '[';
        for (auto item = items.begin(); item != items.end(); ++item) {
            stream << (item == items.begin() ? "" : ", ");
            value(*item, depth);
        }
        stream << ']';
    }

    void array(const JDataArray& array, std::size_t depth) const {
        members(annotations(array, compression, true), depth + 1);
        stream << ',';
        new_line(depth + 1) << R"("_ArrayZipData_": ")";
        Base64Writer base64(stream);
        compress(compression, array.bytes, [&base64](Bytes bytes) { base64.write(bytes); });
        base64.finish();
        stream << '"';
        new_line(depth) << '}';
    }
};

struct BinaryForm {
    std::ostream& stream;
    Compression compression;
    const std::vector<JDataArray>& arrays;

    void value(const Tree& tree) const {
        if (tree.is_binary()) {
            array(arrays.at(tree.get_binary().subtype()));
        } else if (tree.is_object()) {
            members(tree);
            stream << '}';
        } else if (tree.is_array()) {
            stream << '[';
            std::for_each(tree.begin(), tree.end(), [this](const Tree& item) { value(item); });
            stream << ']';
        } else {
            Tree::to_bjdata(tree.is_string() ? Tree::parse(plain_text(tree)) : tree, stream);
        }
    }

    void key(const std::string& name) const {
        value(name.size());
        stream << name;
    }

    void members(const Tree& object) const {
        stream << '{';
        for (const auto& member : object.items()) {
            key(member.key());
            value(member.value());
        }
    }

    void typed_array_head(char marker, std::uint64_t count) const {
        stream << "[$" << marker << "#L";
        write_bytes(stream, bytes_of(count));
    }

    void array(const JDataArray& array) const {
        // Readers take the zip type `base64` to mean text, so bytes that are not compressed go in as a typed array.
        const bool zipped = compression != Compression::base64;
        members(annotations(array, compression, zipped));
        if (zipped) {
            key("_ArrayZipData_");
            compressed_bytes(array.bytes);
        } else {
            static const std::map<std::string_view, char> markers{
                {"single", 'd'}, {"uint8", 'U'}, {"uint16", 'u'}, {"uint32", 'm'}, {"int32", 'l'}};
            key("_ArrayData_");
            typed_array_head(markers.at(array.type), element_count(array));
            write_source(stream, array.bytes);
        }
        stream << '}';
    }

    /// Their count comes first but is known last.
    void compressed_bytes(const ByteSource& source) const {
        const auto head = stream.tellp();
        std::uint64_t count = 0;
        typed_array_head('U', count);
        compress(compression, source, [&](Bytes bytes) {
            write_bytes(stream, bytes);
            count += bytes.size();
        });
        stream.seekp(head);
        typed_array_head('U', count);
        stream.seekp(0, std::ios::end);
    }
};

}  // namespace

Tree JDataWriter::embed(JDataArray array) {
    arrays_.push_back(std::move(array));
    return Tree::binary(std::vector<std::uint8_t>(), arrays_.size() - 1);
}

void JDataWriter::write_text(const Tree& tree, std::ostream& stream) const {
    TextForm{stream, compression_, arrays_}.value(tree, 0);
    stream << '\n';
}

void JDataWriter::write_binary(const Tree& tree, std::ostream& stream) const {
    BinaryForm{stream, compression_, arrays_}.value(tree);
}

}  // namespace mcxcl
