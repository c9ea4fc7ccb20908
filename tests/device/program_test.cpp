#include "program.hpp"

#include <array>

#include "bundled_folder.hpp"
#include "scratch_kernel.hpp"
#include "testing.hpp"

using namespace mcxcl;

namespace {

std::string answering(const std::string& expression) {
    return "__kernel void probe(__global int* answer, __global int* nothing) { *answer = " + expression + "; }";
}

template <typename Source = ProgramSource>
int answer_of(Context& context, const Source& source) {
    Kernel kernel(context, source, "probe");
    const Buffer result(context, "the answer", 1, sizeof(int));
    kernel.launch({}, result, Buffer(context, "nothing", 0));
    std::array<int, 1> answer{};
    result.read(answer);
    return answer[0];
}

}  // namespace

TEST_CASE("an edit or a new switch takes effect at once, even in one context") {
    const ScratchTree tree;
    Context context({.kernel_directory = tree.root()});
    tree.write("probe.cl", answering("BASE + (nothing == 0)"));
    CHECK(answer_of(context, {{{"BASE", 10}}, {"probe.cl"}}) == 11);
    CHECK(answer_of(context, {{{"BASE", -10}}, {"probe.cl"}}) == -9);
    tree.write("probe.cl", answering("BASE * 3"));
    CHECK(answer_of(context, {{{"BASE", 10}}, {"probe.cl"}}) == 30);
}

TEST_CASE("kernel files may be saved as any editor saves them") {
    const ScratchTree tree;
    Context context({.kernel_directory = tree.root()});
    tree.write("first.cl", "#define ONE \\\r\n 1\r\n// no line end follows this \\");
    tree.write("empty.cl", "");
    tree.write("probe.cl", "\xEF\xBB\xBF" + answering("ONE"));
    CHECK(answer_of(context, {.files = {"first.cl", "empty.cl", "probe.cl"}}) == 1);
    tree.write("wide.cl", std::string("\xFF\xFE/\0/\0", 6));
    CHECK_THROWS_WITH(answer_of(context, {.files = {"wide.cl"}}), mentions("save it as UTF-8"));
}

TEST_CASE("a mistake is reported with its own file and line, whatever the folder is called") {
    const ScratchTree tree;
    Context context;
    const auto path = tree.write("a \"b\" \\ é/broken.cl", "// one\n// two\nint three(void) { return missing; }\n");
    CHECK_THROWS_WITH(Kernel(context, {{{"ANY", 1}}, {"arena.cl", path}}, "probe"),
                      mentions(path + ":3:") && mentions("missing"));
}

TEST_CASE("what is missing is named") {
    Context context;
    CHECK_THROWS_WITH(Kernel(context, {.files = {"absent.cl"}}, "probe"), mentions("absent.cl"));
    CHECK_THROWS_WITH(Kernel(context, {.files = {"arena.cl"}}, "absent"),
                      mentions("'absent'") && mentions("--kernel-dir"));
    CHECK_THROWS_WITH(Context({.number = 999}), mentions("no device 999"));
    CHECK_THROWS_WITH(Context({.kernel_directory = "absent"}), mentions("'absent' is not a folder"));
}

TEST_CASE("a test program finds the checkout's own kernels") {
    CHECK(std::filesystem::equivalent(bundled_folder("cl").value(), "cl"));
}

TEST_CASE("the kernels of one program come from one reading of its files") {
    const ScratchTree tree;
    Context context({.kernel_directory = tree.root()});
    tree.write("probe.cl", answering("7"));
    const Program program(context, {.files = {"probe.cl"}});
    tree.write("probe.cl", answering("8"));
    CHECK(answer_of(context, program) == 7);
    CHECK(answer_of(context, program.source()) == 8);
}
