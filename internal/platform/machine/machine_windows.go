package machine

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

func cpuName() string { return os.Getenv("PROCESSOR_IDENTIFIER") }

func availableMemory() int64 {
	var status struct { // MEMORYSTATUSEX
		length, load     uint32
		total, available uint64
		_                [5]uint64
	}
	status.length = uint32(unsafe.Sizeof(status))
	query := windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx")
	if ok, _, _ := query.Call(uintptr(unsafe.Pointer(&status))); ok == 0 {
		return Unknown
	}
	return int64(status.available)
}
