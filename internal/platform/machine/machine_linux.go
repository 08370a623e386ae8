package machine

import (
	"io/fs"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// A tree is the files in which the kernel describes the machine. Tests bring their own.
type tree struct{ files fs.FS }

var host = tree{files: os.DirFS("/")}

// read returns the text of the file with an absolute path, or "" if that cannot be read.
func (t tree) read(file string) string {
	text, _ := fs.ReadFile(t.files, strings.TrimPrefix(file, "/")) // which files there are depends on the kernel
	return strings.TrimSpace(string(text))
}

// field returns what follows the key on its line of a text, or "".
func field(text, key string) string {
	const separators = ": \t\n"
	for line := range strings.Lines(text) {
		rest, found := strings.CutPrefix(line, key)
		if found && strings.IndexAny(rest, separators) == 0 {
			return strings.Trim(rest, separators)
		}
	}
	return ""
}

// sizeOr parses a number of bytes or kilobytes. For anything else, such as "max", it returns otherwise.
func sizeOr(text string, otherwise int64) int64 {
	digits, kilo := strings.CutSuffix(text, " kB")
	n, err := strconv.ParseInt(digits, 10, 64)
	switch {
	case err != nil:
		return otherwise
	case kilo:
		return n << 10
	}
	return n
}

func cpuName() string { return field(host.read("/proc/cpuinfo"), "model name") }

func availableMemory() int64 {
	return min(host.availableMemory(), roomUnder(unix.RLIMIT_AS, "VmSize"), roomUnder(unix.RLIMIT_DATA, "VmData"))
}

// availableMemory returns the least that the machine or any control group of the process has left.
func (t tree) availableMemory() int64 {
	inMachine := sizeOr(field(t.read("/proc/meminfo"), "MemAvailable"), Unknown)
	return min(inMachine, t.roomInCgroups(&cgroupV1), t.roomInCgroups(&cgroupV2))
}

// roomUnder returns what is left of a resource limit, whose use has the given key in the process's status.
func roomUnder(resource int, key string) int64 {
	var limit unix.Rlimit
	err := unix.Getrlimit(resource, &limit)
	used := sizeOr(field(host.read("/proc/self/status"), key), Unknown)
	if err != nil || limit.Cur >= Unknown || used == Unknown {
		return Unknown
	}
	return max(0, int64(limit.Cur)-used)
}
