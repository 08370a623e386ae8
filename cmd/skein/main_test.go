package main

import (
	"errors"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/skein/skein/internal/platform/debug"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"skein": main}) }

func TestScripts(t *testing.T) {
	if testing.Short() {
		t.Skip("an emulated test cannot start itself")
	}
	testscript.Run(t, testscript.Params{
		Dir:       "testdata",
		Condition: func(name string) (bool, error) { return name == "race" && debug.Race, nil },
		Cmds:      map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "refuses": refuses, "hash": hash},
	})
}

// exits STATUS ARGS... runs skein and checks its exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if err := ts.Exec("skein", args[1:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d; want %s", status, args[0])
	}
}

// refuses TEXT ARGS... checks that skein exits 2 with nothing but one line that has the text.
func refuses(ts *testscript.TestScript, _ bool, args []string) {
	exits(ts, false, append([]string{"2"}, args[1:]...))
	if message := ts.ReadFile("stderr"); !strings.Contains(message, args[0]) || strings.Count(message, "\n") != 1 || ts.ReadFile("stdout") != "" {
		ts.Fatalf("want one message with %q", args[0])
	}
}

// hash VARIABLE keeps the state hash of the last JSON report.
func hash(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(`"state_hash":"([0-9a-f]{16})"`).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("the report has no state hash")
	}
	ts.Setenv(args[0], match[1])
}
