//go:build !skeindebug

package debug

// Enabled is true in builds with the tag skeindebug.
const Enabled = false
