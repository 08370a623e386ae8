package jobs

import "time"

var epoch = time.Now()

// now reads the monotonic clock alone, at half the cost of [time.Now].
func now() time.Duration { return time.Since(epoch) }
