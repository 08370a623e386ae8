//go:build !unix && !windows

package cputime

// Lag means nothing here.
const Lag = 0

func read() (Usage, bool) { return Usage{}, false }
