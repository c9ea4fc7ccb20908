// MCX's flags take optional values in the next word, which no stock parser expects.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "error.hpp"

namespace mcxcl {

/// A word that is no flag, a flag without its value, or flags that contradict each other.
class UsageError : public InputError {
public:
    using InputError::InputError;
};

enum class FlagForm : std::uint8_t {
    bare,            ///< takes no value
    value,           ///< takes the next word, even if that begins with a dash
    optional_level,  ///< takes the next word if it begins with a digit, or is true or false; else 1
    optional_word,   ///< takes the next word unless it is a flag; else an empty one
};

struct FlagSpelling {
    std::string name;  ///< the long one
    FlagForm form = FlagForm::bare;
};

/// By every way to type the flag, dashes included.
using FlagSpellings = std::map<std::string, FlagSpelling, std::less<>>;

/// Rewrites each flag as "--name", followed by its value unless it is bare, and a lone word as "--input" and the word.
/// Throws UsageError.
std::vector<std::string> normalise_words(std::span<const std::string> words, const FlagSpellings& spellings);

}  // namespace mcxcl
