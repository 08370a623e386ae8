//go:build !unix && !windows

package safefile

import "os"

func lock(*os.File) error { return nil }
