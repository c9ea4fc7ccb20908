#pragma once
#include <cstdlib>
inline long knob(const char* name, long usual) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::atol(text) : usual;
}
