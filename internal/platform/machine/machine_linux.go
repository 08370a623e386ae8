package machine

import (
	"os"
	"path"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// field returns what follows the key on its line of a file, or "".
func field(file, key string) string {
	text, _ := os.ReadFile(file) // a missing file has no fields
	for line := range strings.Lines(string(text)) {
		if rest, ok := strings.CutPrefix(line, key); ok {
			return strings.Trim(rest, ": \t\n")
		}
	}
	return ""
}

// size parses a number of bytes or kilobytes. Anything else means no limit.
func size(text string) int64 {
	digits, kilo := strings.CutSuffix(text, " kB")
	n, err := strconv.ParseInt(digits, 10, 64)
	switch {
	case err != nil:
		return Unknown
	case kilo:
		return n << 10
	}
	return n
}

func cpuName() string { return field("/proc/cpuinfo", "model name") }

func availableMemory() int64 {
	available := min(size(field("/proc/meminfo", "MemAvailable")), size(field("/sys/fs/cgroup/memory/memory.limit_in_bytes", "")))
	for group := path.Join("/", field("/proc/self/cgroup", "0::")); ; group = path.Dir(group) {
		if available = min(available, size(field(path.Join("/sys/fs/cgroup", group, "memory.max"), ""))); group == "/" {
			break
		}
	}
	for resource, key := range map[int]string{unix.RLIMIT_AS: "VmSize", unix.RLIMIT_DATA: "VmData"} {
		var limit unix.Rlimit
		if used := size(field("/proc/self/status", key)); unix.Getrlimit(resource, &limit) == nil && limit.Cur < Unknown && used != Unknown {
			available = min(available, max(0, int64(limit.Cur)-used))
		}
	}
	return available
}
