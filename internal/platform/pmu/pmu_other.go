//go:build !linux

package pmu

import "errors"

func check() error { return errors.New("they are read only on Linux") }

func read() Reading { return Reading{} }

// UseStandIns does nothing here.
func UseStandIns() {}
