// Package sweep plans the runs of a parameter sweep, stores their results, and sums them up. Package cli runs them.
//
// The folder is the sweep's only state, so any number of processes on any number of machines can share the work, and
// any of them may be killed:
//
//	DIR/sweep.json                          the flags that all runs share
//	DIR/runs/noise=2,seed=1/report.json     a finished run; it appears atomically
//	                       /failure.json    or why it failed
//	                       /log.txt         what it printed, if anything
//	                       /lock            held by the process that is running it
//	                       /...             its other outputs
//	DIR/runs.jsonl, DIR/summary.csv         written by whichever process finds that all runs are there
//	DIR/slurm/                              a copy of the program, and the log of each task
//
// A run's folder is named for its values, so a sweep can gain values or seeds and keep what it has.
package sweep
