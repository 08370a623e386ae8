package script_test

import (
	"context"
	"flag"
	"fmt"
	"hash/crc32"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/script"
)

// These tests compare with the stored answers of the real Lua 5.1. Where SKEIN_LUA names that program, they also
// check the stored answers against it.

var (
	record   = flag.Bool("record", false, "store the answers of the Lua 5.1 that SKEIN_LUA names")
	programs = flag.Int("programs", 300, "how many random programs of each kind to compare with SKEIN_LUA")
)

func readFile(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	simtest.Must(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n") // git may have changed the line ends
}

// withPrelude gives a program the functions show and try, and prints what they gather.
func withPrelude(t testing.TB, program string) string {
	_, prelude, _ := strings.Cut(readFile(t, "testdata/prelude.lua"), "\n")
	prelude = strings.ReplaceAll(prelude, "\n", " ")
	return prelude + "do " + program + "\nend print(table.concat(lines, '\\n')) return {}"
}

// lastMessage is a log that keeps only that.
type lastMessage struct {
	slog.Handler
	text string
}

func (*lastMessage) Enabled(context.Context, slog.Level) bool { return true }

func (m *lastMessage) Handle(_ context.Context, r slog.Record) error {
	m.text = r.Message
	return nil
}

// inSkein returns what a program shows as a script. It is named as Lua names its standard input.
func inSkein(t *testing.T, program string) string {
	t.Helper()
	log := &lastMessage{Handler: slog.DiscardHandler}
	s := systems.NewSchedule(soa.NewWorld(), systems.Config{Assets: asset.NewStore(slog.New(log))})
	source := &script.Source{File: "stdin", Text: withPrelude(t, program)}
	if _, err := script.Module.Use(s).Add(script.Sources.MustAdd(s.Assets(), "program", source)); err != nil {
		t.Fatalf("%v, in:\n%s", err, program)
	}
	_, shown, _ := strings.Cut(log.text, ": ")
	return shown + "\n"
}

func inLua(t *testing.T, program string) string {
	t.Helper()
	lua := exec.Command(os.Getenv("SKEIN_LUA"), "-")
	lua.Env = append(os.Environ(), "LC_ALL=C")
	lua.Stdin = strings.NewReader(withPrelude(t, program))
	shown, err := lua.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s, in:\n%s", err, shown, program)
	}
	return string(shown)
}

// stored returns the answers in a file, which must be what ask gets from Lua, if that is at hand.
func stored(t *testing.T, path string, ask func() string) string {
	if *record {
		simtest.Must(t, os.WriteFile(path, []byte(ask()), 0o644))
	}
	answers := readFile(t, path)
	if os.Getenv("SKEIN_LUA") != "" {
		sameLines(t, path, answers, ask())
	}
	return answers
}

func sameLines(t *testing.T, what, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Errorf("%s, answer %d:\n got %s\nwant %s", what, i+1, gotLines[i], wantLines[i])
		}
	}
	simtest.Equal(t, what+": the number of answers", len(gotLines), len(wantLines))
}

func TestProgramsAnswerAsInLua51(t *testing.T) {
	files, err := filepath.Glob("testdata/lua51/*.lua")
	simtest.Must(t, err)
	simtest.Equal(t, "whether there are programs", len(files) > 0, true)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			program := readFile(t, file)
			want := stored(t, strings.TrimSuffix(file, "lua")+"txt", func() string { return inLua(t, program) })
			sameLines(t, "Skein", inSkein(t, program), want)
		})
	}
}

// Lua guesses a variable's name from its byte code, and so names one in some errors about "a or b".
var variableName = regexp.MustCompile(`\w+ '[\w?]+' \((a \w+ value)\)`)

func withoutNames(shown string) string { return variableName.ReplaceAllString(shown, "$1") }

func TestRandomProgramsAnswerAsInLua51(t *testing.T) {
	digests := func(run func(*testing.T, string) string) string {
		var lines strings.Builder
		for _, kind := range programKinds {
			for seed := range 30 {
				shown := withoutNames(run(t, kind.write(newAuthor(seed))))
				fmt.Fprintf(&lines, "%s %d %08x\n", kind.name, seed, crc32.ChecksumIEEE([]byte(shown)))
			}
		}
		return lines.String()
	}
	want := stored(t, "testdata/lua51/random.txt", func() string { return digests(inLua) })
	sameLines(t, "Skein", digests(inSkein), want)
}

func TestMoreRandomProgramsAnswerAsLua51Itself(t *testing.T) {
	if os.Getenv("SKEIN_LUA") == "" {
		t.Skip("set SKEIN_LUA to the path of lua5.1")
	}
	for _, kind := range programKinds {
		t.Run(kind.name, func(t *testing.T) {
			for seed := range *programs {
				program := kind.write(newAuthor(seed))
				got, want := withoutNames(inSkein(t, program)), withoutNames(inLua(t, program))
				sameLines(t, fmt.Sprint("seed ", seed), got, want)
				if t.Failed() {
					t.Fatal(program)
				}
			}
		})
	}
}
