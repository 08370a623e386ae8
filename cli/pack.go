package cli

import (
	"context"
	"errors"
	"log/slog"
	"strings"

	"github.com/skein/skein/internal/tool/command"
	"github.com/skein/skein/internal/tool/pack"
)

type packCommand struct {
	Package string `arg:"" help:"The game's main package, such as ./examples/lanes."`
	Output  string `short:"o" required:"" placeholder:"DIR" help:"Where to put the program and its archive."`
	Assets  string `placeholder:"DIR" help:"The asset root (default: the package's folder assets)."`
	OS      string `placeholder:"GOOS" help:"The system to build for, such as windows (default: this one)."`
	Arch    string `placeholder:"GOARCH" help:"The processor to build for (default: this one)."`
	Tags    string `default:"gl,audio" placeholder:"A,B" help:"Build tags (default: gl,audio). With neither of those it needs no C compiler."`
}

func (c *packCommand) Run(s *session) error {
	log := s.newLog()
	log.release()
	written, err := pack.Pack(s.ctx, pack.Config{
		Package: c.Package, Output: c.Output, Assets: c.Assets, OS: c.OS, Arch: c.Arch, Tags: strings.Fields(strings.ReplaceAll(c.Tags, ",", " ")), Log: slog.New(log),
	})
	if errors.Is(err, context.Canceled) {
		return err
	} else if err != nil {
		return command.AsBad(err)
	}
	return s.print(strings.Join(written, "\n") + "\n")
}
