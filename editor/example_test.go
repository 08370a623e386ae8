//go:build editor

package editor_test

import (
	"context"
	"log"

	"github.com/skein/skein/editor"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/physics"
)

// A program that does not use package cli can open the editor by itself.
func ExampleRun() {
	config := editor.Config{File: "level.json", Modules: []systems.AnyModule{physics.Module}}
	if err := editor.Run(context.Background(), config); err != nil {
		log.Fatal(err)
	}
}
