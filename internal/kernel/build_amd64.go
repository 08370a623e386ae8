//go:build !purego

package kernel

var assembled = []Set{AVX2, AVX512}
