//go:build editor

package cli

import (
	"context"
	"errors"

	"github.com/skein/skein/editor"
	"github.com/skein/skein/internal/tool/command"
)

func (c *editCommand) Run(s *session) error {
	log := s.newLog()
	log.release()
	err := editor.Run(s.ctx, editor.Config{File: c.Scene, Assets: c.Assets, Modules: s.Modules, Log: log})
	if errors.Is(err, context.Canceled) {
		return err
	}
	return command.AsBad(err)
}
