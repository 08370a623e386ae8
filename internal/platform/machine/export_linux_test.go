package machine

import "io/fs"

// AvailableMemoryIn is [AvailableMemory] for a machine that has the given files at its root, and no resource limits.
func AvailableMemoryIn(files fs.FS) int64 { return tree{files: files}.availableMemory() }
