// Package machine describes the computer that the process runs on.
package machine

import "math"

// Unknown is what [AvailableMemory] returns where it cannot tell.
const Unknown = math.MaxInt64

// CPU returns the processor's name, or "" where it cannot tell.
func CPU() string { return cpuName() }

// AvailableMemory returns about how many more bytes the process can use.
func AvailableMemory() int64 { return availableMemory() }
