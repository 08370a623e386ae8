package cli

import (
	"github.com/skein/skein"
)

type viewCommand struct {
	runCommand
	VSync string `group:"Pictures" name:"vsync" placeholder:"on|off" enum:"on,off" default:"on" help:"Whether frames wait for the display."`
}

func (c *viewCommand) Run(s *session) error {
	window := skein.Window{Title: c.Target, Width: c.Resolution.width, Height: c.Resolution.height, NoVSync: c.VSync == "off"}
	return (&run{runCommand: &c.runCommand, session: s, window: &window}).execute()
}
