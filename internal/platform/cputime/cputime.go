// Package cputime tells how much of a processor the process has really had.
package cputime

import (
	"sync"
	"time"
)

// Usage is what the process has used so far, on all its threads.
type Usage struct {
	CPU time.Duration

	// These count the times that a thread has lost its processor, and that one has given it up to sleep or to wait.
	// They stay 0 where the system does not say.
	Preempted, Blocked int64
}

// Read returns false where the system cannot tell.
func Read() (Usage, bool) { return read() }

// BusyShare is the share of lost time above which timings say more about the machine than about the program.
const BusyShare = 0.2

// ShortestSample is the time, summed over all workers, below which the share that they lose is a matter of luck.
const ShortestSample = 50 * time.Millisecond

// Probe keeps some goroutines busy for a moment, and returns the share of it in which they had no processor.
func Probe(goroutines int) (lost float64, ok bool) {
	const moment = 40 * time.Millisecond // several of a scheduler's turns
	before, ok := read()
	if !ok {
		return 0, false
	}
	began := time.Now()
	var spinning sync.WaitGroup
	for range goroutines {
		spinning.Go(func() {
			for time.Since(began) < moment {
				continue
			}
		})
	}
	spinning.Wait()
	after, _ := read() // it has worked once
	return max(0, 1-float64(after.CPU-before.CPU)/float64(time.Duration(goroutines)*time.Since(began))), true
}
