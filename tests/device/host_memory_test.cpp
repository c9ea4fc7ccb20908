#include "host_memory.hpp"

#include "control_group.hpp"
#include "scratch_kernel.hpp"
#include "testing.hpp"

using namespace mcxcl;

TEST_CASE("a version 2 limit on an ancestor counts, with cached files as free") {
    const ScratchTree tree;
    tree.write("proc/self/cgroup", "0::/batch/job 7\n");
    tree.write("sys/fs/cgroup/batch/job 7/memory.max", "max\n");
    tree.write("sys/fs/cgroup/batch/memory.max", "1000\n");
    tree.write("sys/fs/cgroup/batch/memory.current", "900\n");
    tree.write("sys/fs/cgroup/batch/memory.stat", "anon 500\nfile 400\nshmem 50\ninactive_file 300\nactive_file 50\n");
    const auto groups = limiting_control_groups(tree.root());
    REQUIRE(groups.size() == 1);
    CHECK(groups[0].available_bytes() == 450);
    tree.write("sys/fs/cgroup/batch/memory.current", "2000\n");
    CHECK(groups[0].available_bytes() == 0);
}

TEST_CASE("a version 1 limit is found where a container mounts its own group at the top") {
    const ScratchTree tree;
    tree.write("proc/self/cgroup", "5:cpu,cpuacct:/docker/a\n4:memory:/docker/a\n0::/\n");
    tree.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    CHECK(limiting_control_groups(tree.root()).empty());
    tree.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n");
    tree.write("sys/fs/cgroup/memory/memory.usage_in_bytes", "700\n");
    tree.write("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 100\ntotal_active_file 20\n");
    const auto groups = limiting_control_groups(tree.root());
    REQUIRE(groups.size() == 1);
    CHECK(groups[0].available_bytes() == 420);
}

TEST_CASE("more than the host has is refused, with the bytes needed") {
    CHECK_NOTHROW(require_host_memory(1000, "a test"));
    CHECK_THROWS_WITH(require_host_memory(1'000'000'000'000'000, "tallies"),
                      mentions("tallies: 1000000000000000 bytes") && mentions("available"));
}
