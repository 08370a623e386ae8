// Package goroutine tells one goroutine from another, in a few nanoseconds. Only checks for mistakes may depend on it,
// since a build with no assembly gives every goroutine the ID 0.
package goroutine
