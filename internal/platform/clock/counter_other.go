//go:build !linux || !amd64 || purego

package clock

func ticks() uint64 { return 0 }

func counterIsSteady() bool { return false }
