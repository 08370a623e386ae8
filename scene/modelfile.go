package scene

import (
	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/jsonfile"
	"github.com/skein/skein/internal/format/schemajson"
)

// readModel reads a .model file, which has the fields of a [gfx.Model]. [JSONFormat] cannot, as that has slices.
func readModel(f *asset.File) (*gfx.Model, error) {
	d := &schemajson.Decoder{Reader: jsonfile.NewReader(f.Name, f.Data), Assets: fileAssets{File: f}}
	model := new(gfx.Model)
	var plain struct {
		Facing gfx.Facing
		Idle   asset.Ref[gfx.Clip]
	}
	plainNode := schemajson.Of("model", &plain)
	versioned := false
	d.Object(func(key []byte) {
		switch string(key) {
		case "version":
			d.Version(1)
			versioned = true
		case "parts":
			model.Parts = readParts(d)
		case "levels":
			d.Array(func(int) { model.Levels = append(model.Levels, readLevel(d)) })
		case "facing", "idle":
			d.Member(plainNode, key)
		default:
			d.Unknown(key, "version", "parts", "levels", "facing", "idle")
		}
	})
	if !versioned {
		d.Fail(`it lacks "version": 1`)
	}
	model.Facing = plain.Facing
	model.Idle = plain.Idle
	return model, d.End()
}

func readLevel(d *schemajson.Decoder) (level gfx.DetailLevel) {
	var plain struct{ Below float32 }
	d.Object(func(key []byte) {
		switch string(key) {
		case "below":
			d.Member(schemajson.Of("level", &plain), key)
		case "parts":
			level.Parts = readParts(d)
		default:
			d.Unknown(key, "below", "parts")
		}
	})
	level.Below = plain.Below
	return level
}

func readParts(d *schemajson.Decoder) (parts []gfx.Part) {
	var part gfx.Part
	node := schemajson.Of("part", &part)
	d.Array(func(int) {
		part = gfx.Part{}
		d.Decode(node)
		parts = append(parts, part)
	})
	return parts
}
