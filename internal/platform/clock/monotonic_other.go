//go:build !windows

package clock

import "time"

var epoch = time.Now()

// Monotonic returns the time since some fixed moment, to a microsecond or better.
func Monotonic() time.Duration { return time.Since(epoch) }
