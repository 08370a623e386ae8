//go:build gl && !linux

package window

func explainCrashes() (end func()) { return func() {} }
