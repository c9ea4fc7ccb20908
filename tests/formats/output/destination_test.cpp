#include <csignal>

#include "error.hpp"
#include "output_fixture.hpp"
#include "whole_file.hpp"

#ifndef _WIN32
#include <sys/resource.h>
#include <sys/stat.h>

#include <future>
#endif

namespace mcxcl {
namespace {

TEST_CASE_METHOD(OutputFixture, "A file is replaced only when the new one is committed") {
    const auto path = folder / "file";
    std::ofstream(path) << "old";
    WholeFile(path).stream() << "abandoned" << std::flush;
    CHECK(file_content(path) == "old");
    CHECK(entries() == 1);

    WholeFile file(path);
    file.stream() << "new" << std::flush;
    CHECK(file_content(path) == "old");
    file.commit();
    CHECK(file_content(path) == "new");
    CHECK(entries() == 1);
}

TEST_CASE_METHOD(OutputFixture, "Checking a destination leaves nothing, and writing makes the root") {
    check_destination(scene, settings);
    settings.root = folder / "a" / "b";
    check_destination(scene, settings);
    CHECK(entries() == 0);
    CHECK(write(OutputFormat::mc2) == std::vector{folder / "a" / "b" / "run.mc2"});
    CHECK(std::filesystem::file_size(folder / "a" / "b" / "run.mc2") == 24 * sizeof(float));
}

TEST_CASE_METHOD(OutputFixture, "An unwritable destination is found before the run") {
    SECTION("a folder has the name of one of the files") {
        scene.detectors.resize(1);
        std::filesystem::create_directory(folder / "run_detp.jdat");
    }
    SECTION("the root is below a file") {
        std::ofstream(folder / "file") << "text";
        settings.root = folder / "file" / "below";
    }
    SECTION("the root is a file") {
        std::ofstream(folder / "file") << "text";
        settings.root = folder / "file";
    }
    SECTION("the name leads into a missing folder") {
        settings.id = "missing/run";
    }
    SECTION("the name is too long") {
        settings.id = std::string(300, 'x');
    }
    SECTION("the name is too long for a root that is yet to be made") {
        settings.root = folder / "new";
        settings.id = std::string(300, 'x');
    }
    CHECK_THROWS_AS(check_destination(scene, settings), FileError);
}

#ifndef _WIN32

/// Stands in for a disk that fills up.
class FileSizeLimit {
public:
    explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &usual_);
        const rlimit limit{bytes, usual_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    FileSizeLimit(const FileSizeLimit&) = delete;
    FileSizeLimit& operator=(const FileSizeLimit&) = delete;
    ~FileSizeLimit() {
        setrlimit(RLIMIT_FSIZE, &usual_);
        static_cast<void>(std::signal(SIGXFSZ, handler_));
    }

private:
    rlimit usual_{};
    void (*handler_)(int);
};

TEST_CASE_METHOD(OutputFixture, "A full disk is an error that keeps the older files") {
    const auto format = static_cast<OutputFormat>(GENERATE(range(std::size_t{0}, output_format_names.size())));
    const auto paths = write(format);
    const auto older = file_content(paths.at(0));
    resize({100, 100, 100});
    const auto write_on_full_disk = [&] {
        const FileSizeLimit limit(1000);
        write(format);
    };
    CHECK_THROWS_WITH(write_on_full_disk(), mentions(paths.back().string()) && mentions("too large"));
    CHECK(file_content(paths.at(0)) == older);
    CHECK(entries() == std::ssize(paths));
}

TEST_CASE_METHOD(OutputFixture, "Links and pipes are written through, not replaced") {
    resize({100, 100, 20});
    const auto path = folder / "run.mc2";
    const std::string zeros(result.field.cell_count() * sizeof(float), '\0');
    SECTION("link") {
        std::filesystem::create_symlink("target", path);
        write(OutputFormat::mc2);
        write(OutputFormat::mc2);
        CHECK(std::filesystem::is_symlink(path));
        CHECK((file_content(folder / "target") == zeros));
    }
    SECTION("pipe") {
        REQUIRE(mkfifo(path.c_str(), 0600) == 0);
        auto reader = std::async(std::launch::async, file_content, path);
        write(OutputFormat::mc2);
        CHECK((reader.get() == zeros));
        CHECK(std::filesystem::is_fifo(path));
    }
}

#endif

}  // namespace
}  // namespace mcxcl
