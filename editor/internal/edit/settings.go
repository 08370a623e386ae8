package edit

// An installed module keeps its settings, so the editor changes a copy. That is what is saved, and so what Play gets.

import (
	"bytes"
	"fmt"
	"log/slog"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/internal/format/jsonfile"
	"github.com/skein/skein/internal/format/schemajson"
	"github.com/skein/skein/internal/private"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

func (d *Document) settingsCopies() map[string]soa.Field {
	return private.Of[private.Saving[soa.Field]](d.Scenes).Settings
}

// Settings returns the fields of an installed module. Call [Document.TouchSettings] before changing one.
func (d *Document) Settings(module systems.AnyModule) soa.Field {
	copies := d.settingsCopies()
	if _, ok := copies[module.Name()]; !ok {
		copies[module.Name()], _ = module.Settings(d.Schedule)
	}
	return copies[module.Name()]
}

// TouchSettings must come before any change to the settings of a module.
func (d *Document) TouchSettings() {
	store := d.Schedule.Assets()
	for name, fields := range d.settingsCopies() {
		d.record(target{module: name}, func() restoreFunc {
			node := schemajson.New(fields)
			encoder := schemajson.Encoder{Assets: store, Full: true}
			text := encoder.Append(nil, node, soa.Entity{})
			return func() {
				decoder := schemajson.Decoder{Reader: jsonfile.NewReader(name, text), Assets: store}
				decoder.Decode(node)
			}
		})
	}
	if d.open != nil {
		d.open.touchesSettings = true
	}
}

// checkSettings loads the scene as it would be saved, since only installing a module tells whether it takes its
// settings. A file with others could not be opened again.
func (d *Document) checkSettings() error {
	var text bytes.Buffer
	if err := d.Scenes.Write(&text); err != nil {
		return err
	}
	store := asset.NewStore(slog.New(slog.DiscardHandler)) // its warnings have been given before
	schedule := systems.NewSchedule(soa.NewWorld(), systems.Config{Seed: seed, Assets: store})
	if _, err := d.load(schedule, d.Title(), text.Bytes(), d.Schedule.Assets().Root()); err != nil {
		return fmt.Errorf("the settings stay as they were: %w", err)
	}
	return nil
}
