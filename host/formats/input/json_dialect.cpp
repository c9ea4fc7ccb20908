#include "json_dialect.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <vector>

#include "host_memory.hpp"
#include "input_text.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

constexpr std::size_t deepest_nesting = 64;
constexpr std::size_t longest_quote = 60;

/// Each becomes one blank, so that positions stay those of the file. A text that has none is not copied: the result is
/// then empty.
std::string blank_controls_in_strings(std::string_view text) {
    std::string cleaned;
    bool inside = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '"') {
            inside = !inside;
        } else if (inside && text[at] == '\\') {
            ++at;
        } else if (inside && static_cast<unsigned char>(text[at]) < ' ') {
            if (cleaned.empty()) {
                cleaned = text;
            }
            cleaned[at] = ' ';
        }
    }
    return cleaned;
}

/// The receiver of the parser's events.
class TreeBuilder {
public:
    TreeBuilder(Json& root, std::string_view name, Warnings& warnings)
        : next_(&root), name_(name), warnings_(warnings) {}

    bool null() { return add(nullptr); }
    bool boolean(bool value) { return add(value); }
    bool number_integer(std::int64_t value) { return add(value); }
    bool number_unsigned(std::uint64_t value) { return add(value); }
    bool number_float(double value, const std::string& /*spelling*/) { return add(value); }
    bool string(std::string& value) { return add(std::move(value)); }
    bool binary(Json::binary_t& value) { return add(std::move(value)); }
    bool start_object(std::size_t /*size*/) { return open(Json::object()); }
    bool start_array(std::size_t /*size*/) { return open(Json::array()); }
    bool end_object() { return close(); }
    bool end_array() { return close(); }

    bool key(std::string& key) {
        auto& level = levels_.back();
        if (level.keys.insert(lower_case(key)).second) {
            next_ = &(*level.container)[key];
        } else {
            warnings_.push_back(fmt::format("{}: the key {} is repeated; the first counts", name_, quoted_value(key)));
            next_ = level.repeated.get();
        }
        return true;
    }

    bool parse_error(std::size_t position, const std::string& /*token*/, const Json::exception& error) {
        stop = position;
        reason = error.what();
        return false;
    }

    [[nodiscard]] bool complete() const { return values_ > 0 && levels_.empty(); }

    std::size_t stop = 0;
    std::string reason;

private:
    struct Level {
        Json* container;
        std::set<std::string> keys;
        std::unique_ptr<Json> repeated;  ///< takes the values that do not count
    };

    bool add(Json value) {
        // A list of small numbers takes many times the memory of its text, and doubles as it grows.
        if (++values_ % (4 * mebibyte) == 0) {
            require_host_memory(values_ * 2 * sizeof(Json), name_);
        }
        if (!levels_.empty() && levels_.back().container->is_array()) {
            next_ = &levels_.back().container->emplace_back();
        }
        *next_ = std::move(value);
        return true;
    }

    bool open(Json container) {
        if (levels_.size() == deepest_nesting) {
            throw InputError("{}: lists and objects nest deeper than the limit of {}", name_, deepest_nesting);
        }
        add(std::move(container));
        levels_.push_back({next_, {}, std::make_unique<Json>()});
        return true;
    }

    bool close() {
        levels_.pop_back();
        return true;
    }

    Json* next_;
    std::string_view name_;
    Warnings& warnings_;
    std::vector<Level> levels_;
    std::uint64_t values_ = 0;
};

/// "line 4, column 67"
std::string position_name(std::string_view before) {
    const auto line_start = before.find_last_of('\n') + 1;
    return fmt::format("line {}, column {}", std::ranges::count(before, '\n') + 1, before.size() - line_start + 1);
}

/// The parser's own words, without its position, which misses line ends in strings, and without the text it read.
std::string_view short_reason(std::string_view reason) {
    const auto dash = reason.find(" - ");
    reason.remove_prefix(dash == std::string_view::npos ? reason.find(' ') + 1 : dash + 3);
    return reason.substr(0, std::min(reason.find("; last read"), 2 * longest_quote));
}

}  // namespace

Json parse_json(std::string_view text, std::string_view name, Warnings& warnings) {
    const auto cleaned = blank_controls_in_strings(text);
    Json root;
    TreeBuilder builder(root, name, warnings);
    if (!Json::sax_parse(cleaned.empty() ? text : std::string_view(cleaned), &builder)) {
        const auto before = text.substr(0, std::max<std::size_t>(builder.stop, 1) - 1);
        const auto place = position_name(before);
        if (!builder.complete()) {
            constexpr std::size_t excerpt = 12;
            const auto around = trimmed(text.substr(before.size() - std::min(before.size(), excerpt), 2 * excerpt));
            throw InputError(
                "{}, {}, near {}: {}. The text must be JSON in UTF-8, which has no comments, bare NaN or "
                "commas before a closing bracket",
                name, place, quoted_value(around), short_reason(builder.reason));
        }
        warnings.push_back(fmt::format("{}, {}: text after the closing bracket is ignored", name, place));
    }
    return root;
}

std::string quoted_value(const Json& value) {
    if (value.is_number_float()) {
        return fmt::format("{}", value.get<double>());
    }
    const auto text = value.dump(-1, ' ', true, Json::error_handler_t::replace);
    return text.size() <= longest_quote ? text : text.substr(0, longest_quote) + "...";
}

}  // namespace mcxcl
