// The schema gives the tidy spelling of a scene. The reader forgives more: letter case, and numbers in quotes.
#include <nlohmann/json.hpp>

#include "jdata_writer.hpp"
#include "job.hpp"
#include "json_dialect.hpp"
#include "setting_values.hpp"

namespace mcxcl {

namespace {

using Schema = nlohmann::ordered_json;

Schema schema_of(const Setting& setting);

Schema either(Schema first, Schema second) {
    return {{"anyOf", Schema::array({std::move(first), std::move(second)})}};
}

Schema list_of(Schema entry) {
    return {{"type", "array"}, {"items", std::move(entry)}};
}

Schema with_length(Schema list, Interval length) {
    list["minItems"] = static_cast<std::int64_t>(length.least);
    list["maxItems"] = static_cast<std::int64_t>(length.most);
    return list;
}

Schema number_schema(const Setting& setting, Schema type = "number") {
    Schema schema{{"type", std::move(type)}};
    if (setting.range) {
        schema["minimum"] = setting.range->least;
        schema["maximum"] = setting.range->most;
    }
    return schema;
}

Schema numbers_schema(const Setting& setting) {
    const Schema not_finite{{"enum", {"_NaN_", "_Inf_", "-_Inf_"}}};
    const auto entry = setting.key == "Dir" ? either(number_schema(setting), not_finite) : number_schema(setting);
    return with_length(list_of(entry), setting.length);
}

Schema object_schema(const Setting& setting) {
    Schema schema{{"type", "object"}, {"additionalProperties", false}};
    for (const auto& member : setting.members) {
        if (member.required) {
            schema["required"].push_back(member.key);
        }
    }
    for (const auto& member : setting.members) {
        schema["properties"][std::string(member.key)] = schema_of(member);
    }
    if (setting.type == ValueType::commands) {
        schema["maxProperties"] = 1;
    }
    return schema;
}

Schema type_schema(const Setting& setting) {
    switch (setting.type) {
        case ValueType::section:
        case ValueType::record:
            return object_schema(setting);
        case ValueType::records:
        case ValueType::commands:
            return list_of(object_schema(setting));
        case ValueType::media: {
            const auto count = static_cast<double>(setting.members.size());
            return list_of(either(object_schema(setting), with_length(list_of({{"type", "number"}}), {count, count})));
        }
        case ValueType::level:
            return number_schema(setting, Schema::array({"boolean", "integer"}));
        case ValueType::integer:
            return number_schema(setting,
                                 setting.may_be_photon_file ? Schema::array({"integer", "string"}) : Schema("integer"));
        case ValueType::real:
            return number_schema(setting);
        case ValueType::text:
            return {{"type", "string"}};
        case ValueType::choice: {
            Schema schema;
            for (const auto& choice : setting.choices) {
                schema["enum"].push_back(choice.name);
            }
            return schema;
        }
        case ValueType::letters:
            return number_schema(setting, Schema::array({"string", "integer"}));
        case ValueType::numbers:
            return setting.flags.empty() ? numbers_schema(setting)
                                         : either(numbers_schema(setting), number_schema(setting));
        case ValueType::rows:
            return either(numbers_schema(setting), list_of(numbers_schema(setting)));
        case ValueType::anything:
            break;
    }
    return Schema::object();
}

Schema schema_of(const Setting& setting) {
    Schema schema{{"description", setting.help}};
    const auto type = type_schema(setting);
    schema.update(setting.may_be_array ? either(type, {{"$ref", "#/definitions/array"}}) : type);
    if (!setting.fallback.empty()) {
        Json fallback = setting.fallback;
        normalise_values(fallback, setting, "");
        schema["default"] = Schema(fallback);
    }
    return schema;
}

}  // namespace

void write_scene_schema(std::ostream& stream) {
    Schema schema{{"$schema", "http://json-schema.org/draft-07/schema#"}};
    schema.update(schema_of(scene_settings()));
    schema["definitions"]["array"] = schema_of(array_settings());
    JDataWriter(Compression::zlib).write_text(schema, stream);
}

}  // namespace mcxcl
