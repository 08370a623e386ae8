// Package cli gives a program the commands and flags of the skein tool, for scenarios of
// its own. Results go to standard output, and progress and warnings to standard error.
//
// The exit status is 0 when done, 1 if the run failed, 2 for a bad flag or bad input, 3 if
// a budget or a comparison was not met, and 130 if interrupted.
package cli
