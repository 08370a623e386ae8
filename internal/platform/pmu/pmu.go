// Package pmu reads the counters of the processor's performance monitoring unit, for the calling thread.
package pmu

// Reading is a thread's counts so far, outside the kernel. Only two readings of one thread can be compared.
type Reading struct {
	Thread       int // 0 if there is no reading
	Instructions int64
	CacheMisses  int64 // at the last level
}

// Since returns the counts since an earlier reading, or false if the goroutine has changed its thread.
func (r Reading) Since(earlier Reading) (instructions, cacheMisses int64, ok bool) {
	if r.Thread == 0 || r.Thread != earlier.Thread {
		return 0, 0, false
	}
	return r.Instructions - earlier.Instructions, r.CacheMisses - earlier.CacheMisses, true
}

// Check returns why there are no counters, or nil.
func Check() error { return check() }

// Read takes two system calls, and allocates only for a thread's first.
func Read() Reading { return read() }
