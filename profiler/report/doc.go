// Package report turns what a profiler has captured into things to read.
//
// One model, the [Report], lies behind every output: text for a terminal, one line of JSON
// for scripts, a row per frame as CSV, a trace for Perfetto and Chrome, a self-contained
// HTML page, and a capture file from which all of those can be made again. [Compare] tells
// whether a change has helped. Names that users chose stay text in all of them.
package report
