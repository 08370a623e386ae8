//go:build unix

package cputime

import (
	"time"

	"golang.org/x/sys/unix"
)

// Lag is how far the time of another thread that is running may be behind. The kernel adds to it at each of its ticks.
const Lag = 4 * time.Millisecond

func read() (Usage, bool) {
	var usage unix.Rusage
	if unix.Getrusage(unix.RUSAGE_SELF, &usage) != nil {
		return Usage{}, false
	}
	cpu := time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	return Usage{CPU: cpu, Preempted: usage.Nivcsw, Blocked: usage.Nvcsw}, true
}
