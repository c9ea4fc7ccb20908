// The compiled part of the package. mcx_cl/_core.pyi declares it.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <nlohmann/json.hpp>

#include "bjdata.hpp"
#include "bundled_folder.hpp"
#include "commands.hpp"
#include "input_text.hpp"
#include "keywords.hpp"
#include "results.hpp"
#include "session.hpp"
#include "version.hpp"

namespace mcxcl {

namespace {

void raise_as(PyObject* type, const std::exception& error) {
    // A message may quote bytes of a damaged file.
    const auto text = nb::bytes(error.what()).attr("decode")("utf-8", "replace");
    PyErr_SetObject(type, text.ptr());
}

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
    try {
        std::rethrow_exception(thrown);
    } catch (const InputError& error) {
        raise_as(PyExc_ValueError, error);
    } catch (const MemoryError& error) {
        raise_as(PyExc_MemoryError, error);
    } catch (const FileError& error) {
        raise_as(PyExc_OSError, error);
    } catch (const Error& error) {
        raise_as(PyExc_RuntimeError, error);
    }
}

nb::object parse_jdata(const nb::bytes& content, bool binary, bool big_endian) {
    const std::string_view text(content.c_str(), content.size());
    Json tree;
    {
        const nb::gil_scoped_release unlocked;
        Warnings ignored;
        tree = binary
                   ? parse_bjdata(std::as_bytes(std::span(text)), big_endian ? std::endian::big : std::endian::little)
                   : parse_json(text, "JSON", ignored);
    }
    return from_jdata(std::move(tree), "");
}

nb::object benchmark_keywords(const std::string& name) {
    const auto scene = benchmark_scene(name, bundled_folder("data").value_or("data"));
    Warnings ignored;
    return from_jdata(settings_to_keywords(parse_json(scene.text, scene.name, ignored)), "");
}

void define_module(nb::module_& module) {
    using namespace nb::literals;
    const nb::call_guard<nb::gil_scoped_release> without_gil;
    nb::register_exception_translator(translate_error);
    // A simulator may well live until the interpreter ends.
    nb::set_leak_warnings(false);

    module.def("version", version);
    module.def("look_for_bundle_from", look_for_bundle_from, "folder"_a);
    module.def("devices_as_json", devices_as_json, without_gil);
    module.def("parse_jdata", parse_jdata, "content"_a, "binary"_a, "big_endian"_a);
    module.def("benchmark_keywords", benchmark_keywords, "name"_a);
    nb::class_<Session>(module, "Session")
        .def(nb::init<const Session::Flags&>(), "flags"_a)
        .def("prepare", &Session::prepare, "keywords"_a, "volume"_a.none(), "volume_may_differ"_a, "arrays"_a,
             "campaign_flags"_a)
        .def("run", &Session::run, "progress"_a.none())
        .def("marked_labels", [](const Session& session) { return marked_labels(session.job().scene); })
        .def("shows_progress", [](const Session& session) { return session.job().show_progress; });
}

}  // namespace

}  // namespace mcxcl

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
    mcxcl::define_module(module);
}
