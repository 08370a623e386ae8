//go:build (amd64 || arm64) && !purego

package goroutine

// ID returns the address of the runtime's record of the calling goroutine. It is only ever compared.
func ID() uintptr
