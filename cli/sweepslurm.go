package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/skein/skein/internal/platform/safefile"
	"github.com/skein/skein/internal/tool/command"
	"github.com/skein/skein/internal/tool/slurm"
	"github.com/skein/skein/internal/tool/sweep"
)

// defaultShards is well below the size of array that clusters allow.
const defaultShards = 100

// submit has Slurm do the shards that have any of the runs, and waits for those.
func (sw *sweeper) submit(runs []int) error {
	for _, option := range sw.Sbatch {
		if strings.HasPrefix(option, "--array") || strings.HasPrefix(option, "-a") || option == "--wait" {
			return command.Bad(
				"the sweep makes the array and waits for it, so leave out %s; --shards gives its size",
				option,
			)
		}
	}
	if len(runs) == 0 {
		return nil
	}
	logs, err := filepath.Abs(filepath.Join(sw.Output, "slurm"))
	if err != nil {
		return err
	}
	program, err := sw.copyProgram(logs)
	if err != nil {
		return err
	}

	shards := min(valueOr(sw.Shards, defaultShards), sw.store.Len())
	array := slurm.Array{Name: sw.Name + "-sweep", CPUs: valueOr(sw.Cores, 1), Logs: logs, Options: sw.Sbatch}
	for _, run := range runs {
		array.Tasks = append(array.Tasks, sweep.ShardOf(run, shards))
		array.CPUs = max(array.CPUs, valueOr(sw.commandOf(run).Workers, 1))
	}
	slices.Sort(array.Tasks)
	array.Tasks = slices.Compact(array.Tasks)
	args := sw.again("--slurm-task", "--shard="+slurm.TaskID+"/"+strconv.Itoa(shards))
	array.Command = append([]string{program}, args...)

	job, err := array.Submit(sw.ctx)
	if err != nil {
		return command.AsBad(err)
	}
	fmt.Fprintf(sw.stderr, "%s: Slurm's job %s has %d runs in %d tasks, and their logs go to %s\n",
		sw.Name, job, len(runs), len(array.Tasks), logs)
	sw.await(job, slices.Clone(runs))
	if sw.ctx.Err() != nil {
		fmt.Fprintf(
			sw.stderr,
			"%s: the job goes on, and its last task sums the sweep up; scancel %s stops it\n",
			sw.Name,
			job,
		)
	}
	return nil
}

// copyProgram puts the executable where the nodes can see it, and where no rebuilding changes it. That of go run
// is in a temporary folder.
func (sw *sweeper) copyProgram(folder string) (string, error) {
	if sw.executable == "" {
		return "", command.Bad("--slurm must start this program again, which needs its main function to call cli.Main")
	}
	folder = filepath.Join(folder, digestOf(sw.executable))
	name := filepath.Join(folder, filepath.Base(sw.executable))
	if safefile.Taken(name) {
		return name, os.Chmod(name, 0o755)
	}
	original, err := os.Open(sw.executable)
	if err != nil {
		return "", err
	}
	defer original.Close()
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	err = safefile.Write(name, func(w io.Writer) error {
		_, err := io.Copy(w, original)
		return err
	})
	return name, cmp.Or(err, os.Chmod(name, 0o755))
}

// await returns once the runs have ended, the job has left the queue, or the sweep is interrupted.
// It looks less often as time passes, to spare the cluster's controller and its file system.
func (sw *sweeper) await(job string, runs []int) {
	const longestPause = 30 * time.Second
	total, began := len(runs), time.Now()
	bar := command.NewProgress(sw.stderr, sw.Target, total)
	defer bar.Clear()
	for len(runs) > 0 {
		select {
		case <-sw.ctx.Done():
			return
		case <-time.After(min(time.Second+time.Since(began)/20, longestPause)):
		}
		queued, err := slurm.Queued(sw.ctx, job)
		runs = slices.DeleteFunc(runs, sw.store.Ended)
		bar.Set(total - len(runs))
		if err == nil && !queued { // a controller that does not answer may only be busy
			return
		}
	}
}
