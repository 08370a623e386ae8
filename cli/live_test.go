package cli_test

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/cli"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

func TestLiveURLIsTheFirstLineAndAPausedRunCanBeInterrupted(t *testing.T) {
	setUp := func(stage *skein.Stage, _ *struct{}) error {
		stage.Log().Info("setting up")
		return nil
	}
	chatty := skein.Define(skein.Recipe[struct{}]{Name: "chatty", Setup: setUp})
	program := cli.Program{Name: "mine", Scenarios: []*skein.Scenario{chatty}}
	ctx, interrupt := context.WithCancel(t.Context())
	reader, writer := io.Pipe()
	exited := make(chan int, 1)
	go func() {
		defer writer.Close()
		exited <- program.Run(ctx, strings.Fields("run chatty --steps 1e9 --live :0"), io.Discard, writer)
	}()

	stderr := bufio.NewScanner(reader)
	stderr.Scan()
	url := stderr.Text()
	if !regexp.MustCompile(`^http://127\.0\.0\.1:\d+/\?token=\w+$`).MatchString(url) {
		t.Fatalf("the first line is %q", url)
	}
	stderr.Scan()
	simtest.Equal(t, "the second line", stderr.Text(), "mine: setting up")

	response, err := http.Post(strings.Replace(url, "/?", "/api/control?action=pause&", 1), "", nil)
	simtest.Must(t, err)
	defer response.Body.Close()
	var status struct{ Paused bool }
	simtest.Must(t, json.NewDecoder(response.Body).Decode(&status))
	simtest.Equal(t, "paused", status.Paused, true)

	interrupt()
	_, _ = io.Copy(io.Discard, reader)
	simtest.Equal(t, "exit status", <-exited, 130)
}

func TestBadLiveAddressIsRefusedBeforeAnyFileIsMade(t *testing.T) {
	t.Chdir(t.TempDir())
	program := drift("idle", func(systems.Context, vec.Vec3s) {})
	wantFailure(t, program, "run drift --trajectory t.csv --live nowhere", 2, `--live: "nowhere" is no address`)
	simtest.Equal(t, "files", filesIn(t, "."), nil)
}
