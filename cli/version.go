package cli

import (
	"encoding/json"
	"fmt"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/tool/command"
	"github.com/skein/skein/profiler/report"
)

type versionCommand struct {
	JSON bool `help:"Print one line of JSON."`
}

func (c *versionCommand) Run(s *session) error {
	if err := command.UseKernel("auto"); err != nil {
		return err
	}
	run := report.ThisRun(s.Name)
	if c.JSON {
		return json.NewEncoder(s.stdout).Encode(struct {
			Version    string         `json:"version"`
			Simulation int            `json:"simulation_version"`
			Kernel     string         `json:"kernel"`
			Machine    report.Machine `json:"machine"`
		}{run.Version, skein.SimulationVersion, run.Kernel, run.Machine})
	}
	m := run.Machine
	return s.print(fmt.Sprintf("%s %s, simulation version %d\n%s kernel, %s/%s, %s\n", s.Name, run.Version, skein.SimulationVersion, run.Kernel, m.OS, m.Arch, m.Go))
}
