// Package debug says whether the build tag skeindebug is set. That tag turns on
// checks that are too slow for every build.
package debug
