// Package profiler records where the time of each frame goes, in fixed memory and
// cheaply enough to leave on. It works in any Go loop, and package report turns what
// it has captured into text, JSON, traces and pages.
//
// Work is marked with zones, which nest. Each worker records on a lane of its own, so
// opening and closing a zone takes no lock and allocates nothing; in a program with no
// workers, use lane 0. At the end of a frame the lanes are folded into totals and
// histograms that cover the whole run. The most recent frames and the worst ones are
// also kept in full, and the whole run in periods. [Contention] says how much of the time workers had a processor.
//
// # Limits
//
// A profiler has up to 1,024 zones and 256 counters, and further names share one. Zones
// nest 64 deep, and a lane keeps the first 4,096 slices of a frame; later ones still
// count in totals and maxima. The last 4,096 frames are listed one by one. A [Capture]
// counts all that these limits have cost.
package profiler
