// On Linux, cairo brings along libraries of fonts and X11, which a run that draws nothing should neither hold in
// memory nor need. There the names below hide cairo's own, and load it at the first call. A function that is missing
// from the list does not link.
#pragma once

#include <cairo.h>

#ifdef __linux__

namespace mcxcl {

/// Throws Error if the library or the function is missing.
void* cairo_function(const char* name);

#define IMPORT(name)                                                                             \
    inline constexpr auto name = [](auto... arguments) {                                         \
        static const auto function = reinterpret_cast<decltype(&::name)>(cairo_function(#name)); \
        return function(arguments...);                                                           \
    }
IMPORT(cairo_arc);
IMPORT(cairo_clip);
IMPORT(cairo_close_path);
IMPORT(cairo_create);
IMPORT(cairo_destroy);
IMPORT(cairo_fill);
IMPORT(cairo_fill_preserve);
IMPORT(cairo_get_current_point);
IMPORT(cairo_identity_matrix);
IMPORT(cairo_image_surface_create);
IMPORT(cairo_image_surface_create_for_data);
IMPORT(cairo_line_to);
IMPORT(cairo_move_to);
IMPORT(cairo_new_path);
IMPORT(cairo_paint);
IMPORT(cairo_rectangle);
IMPORT(cairo_reset_clip);
IMPORT(cairo_restore);
IMPORT(cairo_rotate);
IMPORT(cairo_save);
IMPORT(cairo_scale);
IMPORT(cairo_select_font_face);
IMPORT(cairo_set_dash);
IMPORT(cairo_set_font_size);
IMPORT(cairo_set_line_join);
IMPORT(cairo_set_line_width);
IMPORT(cairo_set_source_rgb);
IMPORT(cairo_set_source_surface);
IMPORT(cairo_status);
IMPORT(cairo_status_to_string);
IMPORT(cairo_stroke);
IMPORT(cairo_stroke_preserve);
IMPORT(cairo_surface_destroy);
IMPORT(cairo_surface_write_to_png_stream);
IMPORT(cairo_text_path);
IMPORT(cairo_translate);
#undef IMPORT

}  // namespace mcxcl

#endif
