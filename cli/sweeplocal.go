package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/skein/skein/internal/platform/machine"
	"github.com/skein/skein/internal/platform/terminal"
	"github.com/skein/skein/internal/tool/command"
	"github.com/skein/skein/internal/tool/sweep"
)

// A tally follows the runs of a sweep on this machine. Its lock also guards standard error.
type tally struct {
	sync.Mutex
	bar     *command.Progress
	done    int
	unmet   int
	said    map[string]bool // the warnings that have been passed on
	failure error           // of storing a result
}

// runHere does runs side by side, until they have all ended or the sweep is interrupted.
func (sw *sweeper) runHere(runs []int) (unmet, err error) {
	cores := valueOr(sw.Cores, command.Cores())
	jobs := sw.jobsFor(runs)
	sweep.Pack(jobs, cores)

	t := &tally{bar: command.NewProgress(sw.stderr, sw.Target, len(jobs)), said: map[string]bool{}}
	t.bar.Set(0)
	free := semaphore.NewWeighted(int64(cores))
	var running sync.WaitGroup
	for _, job := range jobs {
		if free.Acquire(sw.ctx, int64(job.Cores)) != nil {
			break
		}
		running.Go(func() {
			defer free.Release(int64(job.Cores))
			sw.runJob(job, t)
		})
	}
	running.Wait()
	t.bar.Clear()
	if t.unmet > 0 {
		unmet = unmetError(fmt.Sprintf("%d runs missed the budget", t.unmet))
	}
	return unmet, t.failure
}

func (sw *sweeper) jobsFor(runs []int) (jobs []sweep.Job) {
	available := float64(max(1, machine.AvailableMemory()))
	for _, run := range runs {
		c := sw.commandOf(run)
		entities := float64(max(1, valueOr(c.Entities, command.Count(sw.target.Entities()))))
		memory := entities * float64(sw.target.BytesPerEntity()) / available
		jobs = append(jobs, sweep.Job{Run: run, Size: entities, Memory: memory, Workers: valueOr(c.Workers, 0)})
	}
	return jobs
}

// runJob does one run, and records it if it fails.
func (sw *sweeper) runJob(job sweep.Job, t *tally) {
	args := sw.again("--task="+strconv.Itoa(job.Run), "--task-workers="+strconv.Itoa(job.Workers))
	var printed excerpt
	status := sw.launch(args, job.Workers, &printed)
	var err error
	if len(printed.text) > 0 && sw.ctx.Err() == nil {
		err = os.WriteFile(sw.store.LogOf(job.Run), printed.text, 0o666)
	}
	failed := !sw.store.Finished(job.Run) && sw.ctx.Err() == nil
	cause := printed.cause(sw.Name, status)
	if failed {
		err = sw.store.Fail(job.Run, sw.Target, cause)
	}

	t.Lock()
	defer t.Unlock()
	t.failure = errors.Join(t.failure, err)
	t.done++
	if status == exitUnmet {
		t.unmet++
	}
	const mostSaid = 20
	news := printed.linesWith(sw.Name + ": warning: ")
	if failed {
		news = append(news, fmt.Sprintf("%s: the run %s failed: %s", sw.Name, sw.store.Name(job.Run), cause))
	}
	for _, line := range news {
		if !t.said[line] && len(t.said) < mostSaid {
			t.said[line] = true
			t.bar.Clear()
			fmt.Fprintln(sw.stderr, line)
		}
	}
	t.bar.Set(t.done)
}

// launch runs the program with other arguments, and returns its exit status. That is in a process of its own, so that
// no crash can end the sweep and no variable is shared, unless the program has a main function of its own.
func (sw *sweeper) launch(args []string, workers int, out io.Writer) (status int) {
	if sw.executable == "" {
		defer func() {
			if value := recover(); value != nil {
				fmt.Fprintf(out, "panic: %v\n\n%s", value, debug.Stack())
				status = exitFailed
			}
		}()
		return sw.Program.Run(sw.ctx, args, out, out)
	}
	cmd := exec.CommandContext(sw.ctx, sw.executable, args...)
	cmd.Stdout = out
	cmd.Stderr = out
	// One more serves the collector and the writing of tables.
	cmd.Env = append(os.Environ(), "GOMAXPROCS="+strconv.Itoa(workers+1))
	cmd.Cancel = func() error { return terminal.Terminate(cmd.Process) }
	err := cmd.Run()
	if cmd.ProcessState == nil || !cmd.ProcessState.Exited() {
		fmt.Fprintf(out, "%s: %v\n", sw.Name, err)
		return exitFailed
	}
	return cmd.ProcessState.ExitCode()
}

// An excerpt keeps the start and the end of what a run prints.
type excerpt struct {
	sync.Mutex
	text []byte
}

func (e *excerpt) Write(p []byte) (int, error) {
	const kept = 1 << 20 // of each
	e.Lock()
	defer e.Unlock()
	e.text = append(e.text, p...)
	if len(e.text) > 3*kept {
		e.text = slices.Concat(e.text[:kept], []byte("\n[...]\n"), e.text[len(e.text)-kept:])
	}
	return len(p), nil
}

func (e *excerpt) linesWith(prefixes ...string) (lines []string) {
	for line := range bytes.Lines(e.text) {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(line, []byte(prefix)) }) {
			lines = append(lines, string(bytes.TrimSpace(line)))
		}
	}
	return lines
}

// cause returns the last message that could be why a run has failed.
func (e *excerpt) cause(program string, status int) string {
	for _, line := range slices.Backward(e.linesWith(program+": ", "panic: ", "fatal error: ")) {
		if !strings.HasPrefix(line, program+": warning: ") {
			return strings.TrimPrefix(line, program+": ")
		}
	}
	return fmt.Sprintf("exit status %d", status)
}
