//go:build !linux && !darwin && !windows

package machine

func cpuName() string { return "" }

func availableMemory() int64 { return Unknown }
