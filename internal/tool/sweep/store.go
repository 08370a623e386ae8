package sweep

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/skein/skein/internal/platform/safefile"
)

const (
	version = 1

	definitionFile = "sweep.json"
	reportFile     = "report.json"
	failureFile    = "failure.json"
	logFile        = "log.txt"
	lockFile       = "lock"
)

// These are in the folder once all the runs are.
const (
	RunsFile    = "runs.jsonl"
	SummaryFile = "summary.csv"
)

// OwnFiles are the names in a run's folder that its outputs may not have.
var OwnFiles = []string{reportFile, failureFile, logFile, lockFile}

// Store is the folder of a sweep.
type Store struct {
	Plan
	Folder string
}

// Definition is all that the runs in a folder must share to be compared.
type Definition struct {
	Version int               `json:"version"`
	Program string            `json:"program"` // a digest of the executable
	Flags   map[string]string `json:"flags"`
}

// Define makes the folder, or checks that its runs were made in the same way. It reports whether they are from
// another build of the program.
func (s Store) Define(d Definition) (rebuilt bool, err error) {
	if err := os.MkdirAll(filepath.Join(s.Folder, "runs"), 0o777); err != nil {
		return false, fmt.Errorf("cannot make the folder %s: %w", s.Folder, errors.Unwrap(err))
	}
	name := filepath.Join(s.Folder, definitionFile)
	text, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !s.hasWork() {
		d.Version = version
		return false, writeJSON(name, d)
	}
	var stored Definition
	if err == nil {
		err = json.Unmarshal(text, &stored)
	}
	if err != nil {
		return false, fmt.Errorf("%s is damaged: %w", name, err)
	}
	if stored.Version != version {
		return false, fmt.Errorf("%s has format version %d, and this program reads version %d; use a newer build",
			name, stored.Version, version)
	}
	for _, flag := range slices.Sorted(maps.Keys(stored.Flags)) {
		if now, known := d.Flags[flag]; known && now != stored.Flags[flag] {
			return false, fmt.Errorf(
				"%s has runs for which %s was %q, and now it is %q; give the same, or another folder",
				s.Folder,
				flag,
				stored.Flags[flag],
				now,
			)
		}
	}
	return stored.Program != d.Program, nil
}

// hasWork reports whether any run has more than a failure to show. If none has, a mistyped flag can be put right.
func (s Store) hasWork() bool {
	runs, _ := os.ReadDir(filepath.Join(s.Folder, "runs")) // what cannot be read is no work
	return slices.ContainsFunc(runs, func(run fs.DirEntry) bool {
		files, _ := os.ReadDir(filepath.Join(s.Folder, "runs", run.Name()))
		return slices.ContainsFunc(files, func(f fs.DirEntry) bool {
			return !slices.Contains([]string{failureFile, logFile, lockFile}, f.Name())
		})
	})
}

func writeJSON[T Definition | failure](name string, value T) error {
	return safefile.Write(name, func(w io.Writer) error { return json.NewEncoder(w).Encode(value) })
}

// FolderOf returns that of a run.
func (s Store) FolderOf(run int) string { return filepath.Join(s.Folder, "runs", s.Name(run)) }

// LogOf returns the file of what a run has printed.
func (s Store) LogOf(run int) string { return filepath.Join(s.FolderOf(run), logFile) }

// Finished reports whether a run has its report.
func (s Store) Finished(run int) bool {
	return safefile.Taken(filepath.Join(s.FolderOf(run), reportFile))
}

// Ended reports whether a run has finished or failed.
func (s Store) Ended(run int) bool {
	return s.Finished(run) || safefile.Taken(filepath.Join(s.FolderOf(run), failureFile))
}

// Claim waits until no other process is running a run, and keeps them from it until the result is closed.
func (s Store) Claim(ctx context.Context, run int) (io.Closer, error) {
	if err := os.MkdirAll(s.FolderOf(run), 0o777); err != nil {
		return nil, err
	}
	for {
		lock, err := safefile.Lock(filepath.Join(s.FolderOf(run), lockFile))
		if !errors.Is(err, safefile.ErrBusy) {
			return lock, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// Finish stores a run's report.
func (s Store) Finish(run int, write func(w io.Writer) error) error {
	return safefile.Write(filepath.Join(s.FolderOf(run), reportFile), write)
}

// A failure stands in for the report of a run, with the same keys.
type failure struct {
	Format   int    `json:"format"`
	Scenario string `json:"scenario"`
	Seed     uint64 `json:"seed"`
	Failure  string `json:"failure"`
}

// Fail stores why a run has failed.
func (s Store) Fail(run int, scenario, cause string) error {
	if err := os.MkdirAll(s.FolderOf(run), 0o777); err != nil {
		return err
	}
	record := failure{Format: 1, Scenario: scenario, Seed: s.Run(run).Seed, Failure: cause}
	return writeJSON(filepath.Join(s.FolderOf(run), failureFile), record)
}

// Retry forgets any failure of a run.
func (s Store) Retry(run int) {
	_ = os.Remove(filepath.Join(s.FolderOf(run), failureFile)) // most runs have none
}

// read returns the report of a run that has ended, or its failure.
func (s Store) read(run int) (name string, text []byte, err error) {
	name = filepath.Join(s.FolderOf(run), failureFile)
	if s.Finished(run) {
		name = filepath.Join(s.FolderOf(run), reportFile)
	}
	text, err = os.ReadFile(name)
	return name, text, err
}
