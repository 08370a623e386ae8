package clock

import (
	"syscall"
	"time"
	"unsafe"
)

// Go's own clock advances only with the timer interrupt here, a millisecond or more at a time.
var (
	kernel32     = syscall.NewLazyDLL("kernel32.dll")
	queryCounter = kernel32.NewProc("QueryPerformanceCounter").Addr()
	frequency    = query(kernel32.NewProc("QueryPerformanceFrequency").Addr())
)

// query calls a function that stores a number, and that cannot fail.
func query(function uintptr) (n int64) {
	_, _, _ = syscall.SyscallN(function, uintptr(unsafe.Pointer(&n)))
	return n
}

// Monotonic returns the time since some fixed moment, to a microsecond or better.
func Monotonic() time.Duration { return FromCounts(query(queryCounter), frequency) }
