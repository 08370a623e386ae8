// Package scenario holds the scenarios that come with the skein tool.
package scenario

import "github.com/skein/skein"

// All returns the built-in scenarios.
func All() []*skein.Scenario {
	return []*skein.Scenario{Flock(), Spinners(), Materials(), Transforms(), Events(), Churn()}
}
