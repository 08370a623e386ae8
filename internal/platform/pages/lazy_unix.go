//go:build unix

package pages

import "golang.org/x/sys/unix"

// reserve returns nil if the system refuses.
func reserve(bytes int) []byte {
	memory, _ := unix.Mmap(-1, 0, bytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	return memory
}

func release(memory []byte) { _ = unix.Munmap(memory) }
