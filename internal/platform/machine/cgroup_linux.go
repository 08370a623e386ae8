package machine

// A control group's memory limit holds for all the groups below it together. Slurm, for one, limits a job and runs the
// process some levels further down, in a group with no limit of its own:
//
//	/sys/fs/cgroup/memory/slurm/uid_1000/job_7/step_0/task_0
//	└─ mount point ─────┘                └ limit      └ the process
//
// So the room that the process has is the least that any group has left, from its own up to the mount point.

import (
	"path"
	"slices"
	"strings"
)

// A cgroupVersion is the names that one version of control groups uses. A machine may mount both.
type cgroupVersion struct {
	filesystem string // its type in /proc/self/mountinfo
	controller string // in /proc/self/cgroup and the mount's options; version 2 has one hierarchy, with no name
	usualMount string // for when the mounts cannot be read

	limitFile, usageFile string

	// reclaimable are the keys in memory.stat of what counts as usage, but is given up before the limit kills.
	// The totals "cache" and "file" would not do: they include tmpfs and shared memory, which cannot be dropped.
	reclaimable []string
}

var (
	cgroupV1 = cgroupVersion{
		filesystem:  "cgroup",
		controller:  "memory",
		usualMount:  "/sys/fs/cgroup/memory",
		limitFile:   "memory.limit_in_bytes",
		usageFile:   "memory.usage_in_bytes",
		reclaimable: []string{"total_active_file", "total_inactive_file"},
	}
	cgroupV2 = cgroupVersion{
		filesystem:  "cgroup2",
		usualMount:  "/sys/fs/cgroup",
		limitFile:   "memory.max",
		usageFile:   "memory.current",
		reclaimable: []string{"active_file", "inactive_file", "slab_reclaimable"},
	}
)

// noCgroupLimit is the least limit that means none. Version 1 writes "none" as 2^63 less a page.
const noCgroupLimit = 1 << 62

// roomInCgroups returns the least that the process's group or any above it has left, or Unknown if none has a limit.
func (t tree) roomInCgroups(version *cgroupVersion) int64 {
	mountPoint, group := t.locateCgroup(version)
	room := t.roomInCgroup(version, path.Join(mountPoint, group))
	for group != "/" {
		group = path.Dir(group)
		folder := path.Join(mountPoint, group)
		if t.read(path.Join(folder, "memory.use_hierarchy")) == "0" {
			break // before Linux 5.11, a group of version 1 may leave those below it out of its account
		}
		room = min(room, t.roomInCgroup(version, folder))
	}
	return room
}

// roomInCgroup returns what is left of one group's limit.
func (t tree) roomInCgroup(version *cgroupVersion, folder string) int64 {
	stat := t.read(path.Join(folder, "memory.stat"))
	own := sizeOr(t.read(path.Join(folder, version.limitFile)), Unknown)
	inherited := sizeOr(field(stat, "hierarchical_memory_limit"), Unknown) // also from groups that a container hides
	limit := min(own, inherited)
	if limit >= noCgroupLimit {
		return Unknown
	}
	used := sizeOr(t.read(path.Join(folder, version.usageFile)), 0)
	for _, key := range version.reclaimable {
		used -= sizeOr(field(stat, key), 0)
	}
	used = max(0, used) // the files are not read at one instant
	return max(0, limit-used)
}

// mountEscapes undoes how the kernel writes a path in mountinfo.
var mountEscapes = strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)

// locateCgroup returns where the hierarchy is mounted, and the path of the process's group from there, which begins
// with a slash. The two differ from the usual in a container, which often mounts only its own part of the hierarchy.
func (t tree) locateCgroup(version *cgroupVersion) (mountPoint, group string) {
	group = t.ownCgroup(version)
	for line := range strings.Lines(t.read("/proc/self/mountinfo")) {
		// ID PARENT DEVICE ROOT MOUNT-POINT ... - TYPE SOURCE OPTIONS
		before, after, _ := strings.Cut(line, " - ")
		mount, filesystem := strings.Fields(before), strings.Fields(after)
		if len(mount) < 5 || len(filesystem) < 3 || filesystem[0] != version.filesystem {
			continue
		}
		if version.controller != "" && !slices.Contains(strings.Split(filesystem[2], ","), version.controller) {
			continue
		}
		root := strings.TrimSuffix(mountEscapes.Replace(mount[3]), "/")
		if below, inside := strings.CutPrefix(group+"/", root+"/"); inside {
			return mountEscapes.Replace(mount[4]), path.Join("/", below)
		}
	}
	return version.usualMount, group
}

// ownCgroup returns the path of the process's group from the root of the hierarchy, or "/" if it has none.
func (t tree) ownCgroup(version *cgroupVersion) string {
	for line := range strings.Lines(t.read("/proc/self/cgroup")) {
		parts := strings.SplitN(strings.TrimSuffix(line, "\n"), ":", 3) // ID:CONTROLLERS:PATH
		if len(parts) == 3 && slices.Contains(strings.Split(parts[1], ","), version.controller) {
			return path.Join("/", parts[2])
		}
	}
	return "/"
}
