package machine_test

import (
	"testing"
	"testing/fstest"

	"github.com/skein/skein/internal/platform/machine"
)

func TestAvailableMemoryIsTheLeastThatAnyCgroupHasLeft(t *testing.T) {
	const (
		groups  = "proc/self/cgroup"
		mounts  = "proc/self/mountinfo"
		meminfo = "proc/meminfo"
		v1      = "sys/fs/cgroup/memory/"
		v2      = "sys/fs/cgroup/"
		none    = "9223372036854771712"

		hybridMounts = "37 36 0:33 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu\n" +
			"40 36 0:36 / /sys/fs/cgroup/memory rw shared:9 - cgroup cgroup rw,memory\n" +
			"46 36 0:42 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw"
	)
	type files map[string]string
	cases := map[string]struct {
		want  int64
		files files
	}{
		"nothing to read": {want: machine.Unknown},
		"no limit": {want: machine.Unknown, files: files{
			v1 + "memory.limit_in_bytes": none,
			v1 + "memory.usage_in_bytes": "100",
			v2 + "memory.max":            "max",
			v2 + "memory.current":        "100",
		}},
		"the machine has less than the group": {want: 2048, files: files{
			meminfo:           "MemTotal:  9 kB\nMemAvailable:    2 kB",
			v2 + "memory.max": "5000",
		}},
		"v1, a Slurm job above the task": {want: 1000 - (700 - 150 - 50), files: files{
			meminfo:                      "MemAvailable: 64 kB",
			mounts:                       hybridMounts,
			groups:                       "5:cpu:/other\n4:memory:/slurm/job_7/step_0/task_0\n0::/",
			v1 + "memory.limit_in_bytes": none,

			v1 + "other/memory.limit_in_bytes":                     "1",
			v1 + "slurm/job_7/memory.limit_in_bytes":               "1000",
			v1 + "slurm/job_7/memory.usage_in_bytes":               "700",
			v1 + "slurm/job_7/step_0/task_0/memory.limit_in_bytes": none,
			v1 + "slurm/job_7/step_0/task_0/memory.usage_in_bytes": "10",
			v1 + "slurm/job_7/memory.stat": "inactive_file 1\ntotal_cache 600\ntotal_shmem 400\n" +
				"total_inactive_file 150\ntotal_active_file 50",
		}},
		"v1, mounted elsewhere with another controller": {want: 900, files: files{
			mounts: `40 36 0:36 / /my\040groups rw - cgroup none rw,cpu,memory`,
			groups: "4:cpu,memory:/a:b",

			"my groups/a:b/memory.limit_in_bytes": "1000",
			"my groups/a:b/memory.usage_in_bytes": "100",
		}},
		"v1, a container that mounts only its own part": {want: 300, files: files{
			mounts: "39 36 0:36 /docker/a /elsewhere rw - cgroup cgroup rw,memory\n" +
				"40 36 0:36 /docker/abc /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory",
			groups: "4:memory:/docker/abc/inner",

			v1 + "memory.limit_in_bytes":       "1000",
			v1 + "inner/memory.limit_in_bytes": "300",
		}},
		"v1, a limit above what is mounted": {want: 600, files: files{
			groups:                       "4:memory:/pod/container",
			v1 + "memory.limit_in_bytes": none,
			v1 + "memory.usage_in_bytes": "200",
			v1 + "memory.stat":           "hierarchical_memory_limit 800",
		}},
		"v1, a parent that does not account for its children": {want: 1000, files: files{
			groups:                           "4:memory:/a/b",
			v1 + "a/memory.use_hierarchy":    "0",
			v1 + "a/memory.limit_in_bytes":   "10",
			v1 + "a/b/memory.limit_in_bytes": "1000",
		}},
		"v2, page cache is free and shared memory is not": {want: 1000 - (900 - 300 - 100 - 20), files: files{
			mounts:                    "30 24 0:26 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw,nsdelegate",
			groups:                    "0::/job/task",
			v2 + "job/memory.max":     "1000",
			v2 + "job/memory.current": "900",
			v2 + "job/memory.stat": "file 700\nshmem 300\ninactive_file 300\nactive_file 100\n" +
				"slab_reclaimable 20",
			v2 + "job/task/memory.max": "max",
		}},
		"v2, siblings have filled a larger parent": {want: 50, files: files{
			groups:                         "0::/job/task",
			v2 + "job/memory.max":          "5000",
			v2 + "job/memory.current":      "4950",
			v2 + "job/task/memory.max":     "1000",
			v2 + "job/task/memory.current": "100",
		}},
		"v2, over the limit": {want: 0, files: files{
			v2 + "memory.max":     "1000",
			v2 + "memory.current": "1200",
		}},
		"v2, more cache than usage": {want: 1000, files: files{
			v2 + "memory.max":     "1000",
			v2 + "memory.current": "100",
			v2 + "memory.stat":    "inactive_file 130",
		}},
	}
	for name, c := range cases {
		root := fstest.MapFS{}
		for file, text := range c.files {
			root[file] = &fstest.MapFile{Data: []byte(text + "\n")}
		}
		if got := machine.AvailableMemoryIn(root); got != c.want {
			t.Errorf("%s: %d bytes are available, want %d", name, got, c.want)
		}
	}
}
