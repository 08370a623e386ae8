//go:build !(amd64 || arm64) || purego

package goroutine

// ID returns 0, which means unknown.
func ID() uintptr { return 0 }
