//go:build !editor

package cli

import "github.com/skein/skein/internal/tool/command"

func (*editCommand) Run(*session) error {
	return command.Bad("this build has no editor; build with -tags gl,editor, as in: " +
		"go run -tags gl,editor ./cmd/skein edit level.json (the first build takes minutes)")
}
