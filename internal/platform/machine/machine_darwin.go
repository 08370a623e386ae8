package machine

import "golang.org/x/sys/unix"

func cpuName() string {
	name, _ := unix.Sysctl("machdep.cpu.brand_string") // empty on failure
	return name
}

func availableMemory() int64 {
	if total, err := unix.SysctlUint64("hw.memsize"); err == nil {
		return int64(total)
	}
	return Unknown
}
