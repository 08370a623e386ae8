// Package debug says which slow checks this build has: those of the tag skeindebug, and
// the race detector.
package debug
