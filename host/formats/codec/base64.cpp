#include "base64.hpp"

#include <modp_b64.h>

#include <algorithm>

#include "error.hpp"

namespace mcxcl {

std::string encode_base64(Bytes bytes) {
    return modp::b64_encode(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

void Base64Writer::write(Bytes bytes) {
    const auto joining = std::min(3 - waiting_.size(), bytes.size());
    waiting_.insert(waiting_.end(), bytes.data(), bytes.data() + joining);
    bytes = bytes.subspan(joining);
    if (waiting_.size() < 3) {
        return;
    }
    const auto encode = [](Bytes from, char* to) {
        return modp_b64_encode(to, reinterpret_cast<const char*>(from.data()), from.size());
    };
    const auto whole_groups = bytes.size() / 3 * 3;
    text_.resize(std::max(text_.size(), modp_b64_encode_len(3 + whole_groups)));
    const auto first = encode(waiting_, text_.data());
    const auto length = first + encode(bytes.first(whole_groups), text_.data() + first);
    stream_.write(text_.data(), static_cast<std::streamsize>(length));
    waiting_.assign(bytes.data() + whole_groups, bytes.data() + bytes.size());
}

void Base64Writer::finish() {
    stream_ << encode_base64(waiting_);
    waiting_.clear();
}

std::vector<std::byte> decode_base64(std::string_view text) {
    std::string packed(text);
    std::erase_if(packed, [](char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); });
    packed.append((4 - packed.size() % 4) % 4, '=');
    std::vector<std::byte> bytes(modp_b64_decode_len(packed.size()));
    const auto size = modp_b64_decode(reinterpret_cast<char*>(bytes.data()), packed.data(), packed.size());
    if (size > bytes.size()) {
        throw InputError(
            "the text is cut short or is not base64, which has only A-Z, a-z, 0-9, + and /, and = at its end");
    }
    bytes.resize(size);
    return bytes;
}

}  // namespace mcxcl
