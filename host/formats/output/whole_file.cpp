#include "whole_file.hpp"

#include <cerrno>
#include <fstream>
#include <optional>
#include <system_error>

#include "error.hpp"
#include "temporary_file.hpp"

namespace mcxcl {

namespace fs = std::filesystem;

namespace {

bool is_device_or_pipe(const fs::path& path) {
    std::error_code ignored;
    return fs::is_other(fs::status(path, ignored));
}

fs::path nearest_folder(const fs::path& path) {
    std::error_code ignored;
    fs::path folder = path.parent_path();
    while (folder.has_relative_path() && !fs::exists(folder, ignored)) {
        folder = folder.parent_path();
    }
    return folder;
}

/// Making a folder and removing it again could pull it from under another run. So a name of the same length is tried
/// in the nearest folder that exists.
fs::path stand_in_for(const fs::path& path) {
    return nearest_folder(path) / std::string(path.filename().string().size(), '~');
}

}  // namespace

/// A file buffer whose failures are exceptions that say why.
class WholeFile::Buffer : public std::streambuf {
public:
    Buffer(const fs::path& path, const fs::path& shown) : name_(shown.string()) {
        if (is_device_or_pipe(path)) {
            file_.open(path, std::ios::out | std::ios::binary);
        } else {
            choose_destination(path);
            temporary_.emplace(destination_.parent_path(), file_);
        }
        require(file_.is_open());
    }

    void commit() {
        require(file_.close() != nullptr);
        if (!temporary_) {
            return;
        }
        std::error_code error;
        if (const auto older = fs::status(destination_, error); fs::exists(older)) {
            fs::permissions(temporary_->path(), older.permissions(), error);
        }
        fs::rename(temporary_->path(), destination_, error);
        require_none(error);
    }

protected:
    std::streamsize xsputn(const char* text, std::streamsize count) override {
        require(file_.sputn(text, count) == count);
        return count;
    }

    int_type overflow(int_type letter) override {
        require(file_.sputc(traits_type::to_char_type(letter)) != traits_type::eof());
        return letter;
    }

    int sync() override {
        require(file_.pubsync() == 0);
        return 0;
    }

    pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode mode) override {
        const pos_type position = file_.pubseekoff(offset, from, mode);
        const bool only_asking = offset == 0 && from == std::ios::cur;
        require(only_asking || position != pos_type(-1));
        return position;
    }

    pos_type seekpos(pos_type position, std::ios::openmode mode) override {
        return seekoff(position, std::ios::beg, mode);
    }

private:
    void choose_destination(const fs::path& path) {
        std::error_code error;
        destination_ = fs::weakly_canonical(path, error);
        require_none(error);
        while (fs::is_symlink(fs::symlink_status(destination_, error))) {  // to a file that is not there yet
            destination_ = destination_.parent_path() / fs::read_symlink(destination_);
        }
        // Renaming would replace even a file that its owner has protected.
        if (fs::exists(destination_, error)) {
            require(std::ofstream(destination_, std::ios::app).is_open());
        }
    }

    void require(bool succeeded) const {
        if (!succeeded) {
            require_none({errno == 0 ? EIO : errno, std::generic_category()});
        }
    }

    void require_none(std::error_code error) const {
        if (error) {
            throw FileError("cannot write {}: {}", name_, error.message());
        }
    }

    std::string name_;
    fs::path destination_;
    std::optional<TemporaryFile> temporary_;
    std::filebuf file_;
};

WholeFile::WholeFile(const fs::path& path) : buffer_(std::make_unique<Buffer>(path, path)), stream_(buffer_.get()) {
    stream_.exceptions(std::ios::badbit);
}

WholeFile::~WholeFile() = default;

std::ostream& WholeFile::stream() {
    return stream_;
}

void WholeFile::commit() {
    buffer_->commit();
}

fs::path WholeFile::scratch_folder(const fs::path& path) {
    return is_device_or_pipe(path) ? fs::temp_directory_path() : nearest_folder(fs::weakly_canonical(path));
}

void WholeFile::check(const fs::path& path, bool folder_to_come) {
    const auto probe = folder_to_come ? stand_in_for(path) : path;
    // Opening a pipe and closing it again would end its reader.
    if (!is_device_or_pipe(probe)) {
        Buffer buffer(probe, path);
        buffer.sputc('\0');
        buffer.pubsync();
    }
}

}  // namespace mcxcl
