package live_test

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
)

// The scripts lie beside the report's, whose packages they share.
const scripts = "../../../profiler/report/testdata/browser/"

func TestEveryViewWorksInChromium(t *testing.T) {
	browser := os.Getenv("SKEIN_BROWSER")
	if browser == "" {
		t.Skip("SKEIN_BROWSER does not name a Chromium")
	}
	for _, look := range [][2]string{{"light", "1280"}, {"dark", "390"}} {
		t.Run(look[0], func(t *testing.T) {
			stage := start(t, herd(), 101)
			p := serve(t, stage.App)
			wait, _ := runInBackground(t, stage.App, skein.Loop{Realtime: true})

			arguments := []string{scripts + "live.mjs", browser, p.url.String(), look[0], look[1]}
			script := exec.CommandContext(t.Context(), "node", arguments...)
			var complaints strings.Builder
			script.Stderr = &complaints
			output, err := script.StdoutPipe()
			simtest.Must(t, err)
			simtest.Must(t, script.Start())

			// The script prints a line once it wants to see the run end.
			bufio.NewScanner(output).Scan()
			stage.Quit()
			simtest.Must(t, wait())
			simtest.Must(t, stage.Stop())
			if err := script.Wait(); err != nil {
				t.Errorf("%v\n%s", err, &complaints)
			}
		})
	}
}
