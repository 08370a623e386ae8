//go:build !purego

package kernel

var assembled = []Set{NEON}
