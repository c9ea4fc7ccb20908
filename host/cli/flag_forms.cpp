#include "flag_forms.hpp"

#include <algorithm>

#include "input_text.hpp"

namespace mcxcl {

namespace {

bool looks_like_flag(const std::string& word) {
    return word.size() > 1 && word.front() == '-';
}

bool takes_word(FlagForm form, const std::string& next) {
    if (form == FlagForm::optional_level) {
        return next.find_first_of("0123456789") == 0 || lower_case(next) == "true" || lower_case(next) == "false";
    }
    return form == FlagForm::value || (form == FlagForm::optional_word && !looks_like_flag(next));
}

const FlagSpelling& find_flag(const std::string& word, const FlagSpellings& spellings) {
    if (const auto found = spellings.find(word); found != spellings.end()) {
        return found->second;
    }
    std::vector<std::string_view> names;
    for (const auto& entry : spellings) {
        if (entry.first.starts_with("--")) {
            names.push_back(entry.first);
        }
    }
    const auto meant = near_miss(word, names);
    throw UsageError("{} is not a flag of mcx-cl; {}", word,
                     meant ? fmt::format("did you mean {}?", *meant) : "see mcx-cl --help");
}

}  // namespace

std::vector<std::string> normalise_words(std::span<const std::string> words, const FlagSpellings& spellings) {
    std::vector<std::string> normal;
    std::vector<std::string> lone_words;
    bool has_input = false;
    for (std::size_t at = 0; at < words.size(); ++at) {
        const auto& word = words[at];
        if (!looks_like_flag(word)) {
            lone_words.push_back(word);
            continue;
        }
        const auto equals = word.starts_with("--") ? word.find('=') : std::string::npos;
        const auto& flag = find_flag(word.substr(0, equals), spellings);
        has_input = has_input || flag.name == "input" || flag.name == "bench" || flag.name == "dim";
        normal.push_back("--" + flag.name);
        if (equals != std::string::npos) {
            if (flag.form == FlagForm::bare) {
                throw UsageError("--{} takes no value", flag.name);
            }
            normal.push_back(word.substr(equals + 1));
        } else if (at + 1 < words.size() && takes_word(flag.form, words[at + 1])) {
            normal.push_back(words[++at]);
        } else if (flag.form == FlagForm::value) {
            throw UsageError("{} needs a value", word);
        } else if (flag.form != FlagForm::bare) {
            normal.emplace_back(flag.form == FlagForm::optional_level ? "1" : "");
        }
    }
    if (lone_words.size() > (has_input ? 0 : 1)) {
        throw UsageError("\"{}\" is neither a flag nor a flag's value, and the scene is already named",
                         lone_words.back());
    }
    if (!lone_words.empty()) {
        normal.insert(normal.end(), {"--input", lone_words.front()});
    }
    return normal;
}

}  // namespace mcxcl
