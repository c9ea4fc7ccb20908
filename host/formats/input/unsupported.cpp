#include "input_text.hpp"
#include "job_reader.hpp"

namespace mcxcl {

void refuse_unsupported(const Json& tree) {
    const auto word = [&](const char* path) {
        const auto& value = value_at(tree, path);
        return plain_name(value.is_string() ? value.get<std::string>() : quoted_value(value));
    };
    const auto number = [&](const char* path) { return parse_number(word(path)).value_or(0); };
    const auto refuse_if = [&](bool asked, const char* path, std::string_view feature) {
        if (asked) {
            throw InvalidValue(path, "is {}, but this version of mcx-cl does not support {}",
                               quoted_value(value_at(tree, path)), feature);
        }
    };
    const auto seed = word("Session.RNGSeed");
    refuse_if(seed.find(".mch") != std::string::npos || seed.find(".jd") != std::string::npos, "Session.RNGSeed",
              "replay");
    if (value_at(tree, "Session.OutputType").is_string()) {
        const auto type = word("Session.OutputType");
        refuse_if(type.find_first_of("jpmrstb") == 0, "Session.OutputType", "replay or frequency-domain output");
        refuse_if(type.find_first_of("aduvwq") == 0, "Session.OutputType", "adjoint output");
    }
    refuse_if(number("Session.DoSaveRef") == 2, "Session.DoSaveRef", "MCX's experimental per-voxel path records");
    refuse_if(word("Domain.MediaFormat") == "svmc" || number("Domain.MediaFormat") == 97, "Domain.MediaFormat",
              "split voxels");
    refuse_if(is_given(value_at(tree, "Domain.MieScatter")), "Domain.MieScatter", "polarised light");
    refuse_if(number("Optode.Source.Frequency") > 0, "Optode.Source.Frequency", "the frequency domain");
    refuse_if(number("Optode.Source.ID") == -2, "Optode.Source.ID", "detectors as adjoint sources");
}

}  // namespace mcxcl
