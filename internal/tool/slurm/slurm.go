// Package slurm submits job arrays to Slurm, through its commands sbatch and squeue.
package slurm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// TaskID stands, within an argument of [Array.Command], for the number of the task.
const TaskID = "\x00"

// Array is a job with numbered tasks.
type Array struct {
	Name    string
	Tasks   []int    // ascending
	CPUs    int      // for each task
	Logs    string   // the folder for what they print
	Command []string // a program and its arguments, which run in the present folder
	Options []string // for sbatch; they override those that follow from the rest
}

// Submit returns the id of the job.
func (a Array) Submit(ctx context.Context) (id string, err error) {
	options := append([]string{
		"--parsable",
		"--job-name=" + a.Name,
		"--array=" + ranges(a.Tasks),
		"--cpus-per-task=" + strconv.Itoa(a.CPUs),
		"--output=" + filepath.Join(strings.ReplaceAll(a.Logs, "%", "%%"), "%A_%a.log"),
		"--open-mode=append",
		"--requeue",
	}, a.Options...)
	out, err := call(ctx, a.script(), "sbatch", options...)
	if err != nil {
		return "", err
	}
	// A site may print notices first, and the cluster's name follows a semicolon.
	lines := strings.Split(strings.TrimSpace(out), "\n")
	id, _, _ = strings.Cut(lines[len(lines)-1], ";")
	if _, err := strconv.ParseUint(id, 10, 64); err != nil {
		return "", fmt.Errorf("sbatch printed %q, and no job's id", out)
	}
	return id, nil
}

// script quotes each argument, so that the shell takes none for anything but text.
func (a Array) script() string {
	escape := strings.NewReplacer(`'`, `'\''`, TaskID, `'"$SLURM_ARRAY_TASK_ID"'`)
	script := "#!/bin/sh\nexec"
	for _, argument := range a.Command {
		script += " '" + escape.Replace(argument) + "'"
	}
	return script + "\n"
}

// ranges spells ascending numbers as in "1-3,7".
func ranges(numbers []int) string {
	var parts []string
	for len(numbers) > 0 {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		parts = append(parts, fmt.Sprintf("%d-%d", numbers[0], numbers[n-1]))
		numbers = numbers[n:]
	}
	return strings.Join(parts, ",")
}

// Queued reports whether any task of a job is waiting or running.
func Queued(ctx context.Context, id string) (bool, error) {
	out, err := call(ctx, "", "squeue", "--noheader", "--format=%i", "--jobs="+id)
	if err != nil && strings.Contains(err.Error(), "Invalid job id") { // it ended long ago
		return false, nil
	}
	return strings.TrimSpace(out) != "", err
}

// call runs a command, and returns what it prints.
func call(ctx context.Context, input, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("%s failed: %s", program, bytes.TrimSpace(failed.Stderr))
	}
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("there is no %s here; run this on a node of the cluster, or use --shard", program)
	}
	return string(out), err
}
