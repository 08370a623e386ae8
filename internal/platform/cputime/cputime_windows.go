package cputime

import (
	"time"

	"golang.org/x/sys/windows"
)

// Lag is how far the time of a thread may be off. Windows charges each of its ticks to the thread that it interrupts.
const Lag = 32 * time.Millisecond

func read() (Usage, bool) {
	var created, exited, kernel, user windows.Filetime
	if windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user) != nil {
		return Usage{}, false
	}
	span := func(t windows.Filetime) time.Duration {
		return time.Duration(int64(t.HighDateTime)<<32|int64(t.LowDateTime)) * 100 * time.Nanosecond
	}
	return Usage{CPU: span(kernel) + span(user)}, true
}
