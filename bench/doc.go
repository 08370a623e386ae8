// Package bench measures Skein against fair baselines.
//
// Each benchmark does one piece of work twice: on Skein's public API, and the way that a
// good Go programmer would without it. The two take turns in one process, so that they
// meet the same noise, and the result is the median ratio of their times. Both sides'
// results are checked.
//
// Two things reach below the public API: render/prepare swaps the device for one that draws no
// pixels, and the rows that take a gain apart switch kernels as the flag --kernel does.
//
// It is a package of its own so that users' programs need not link it.
package bench
