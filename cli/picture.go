package cli

import (
	"fmt"
	"image/png"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/skein/skein"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/tool/command"
)

type pictureFlags struct {
	Screenshot string     `group:"Pictures" placeholder:"F.png" help:"Draw the final state."`
	Movie      string     `group:"Pictures" placeholder:"DIR" help:"Draw the start and every --every steps, as frame-000000.png and so on."`
	Resolution resolution `group:"Pictures" placeholder:"WxH" default:"1280x720" help:"Size of pictures and of the window (default: 1280x720)."`

	ColorBy    string      `group:"Pictures" placeholder:"FIELD" help:"Colour pictures and the window by a field, such as speed, x or component.field."`
	ColorRange *colorRange `group:"Pictures" placeholder:"LO:HI" help:"The values at the ends of the colour bar (default: the least and greatest drawn so far)."`
}

type resolution struct{ width, height int }

func (r *resolution) UnmarshalText(text []byte) error {
	width, height, _ := strings.Cut(strings.ToLower(string(text)), "x")
	r.width, _ = strconv.Atoi(width) // what is no number stays 0
	r.height, _ = strconv.Atoi(height)
	if min(r.width, r.height) < 1 || max(r.width, r.height) > gfx.MaxTextureSize {
		return fmt.Errorf("%q is no size; give two numbers from 1 to %d, as in 1920x1080", text, gfx.MaxTextureSize)
	}
	return nil
}

func (f *pictureFlags) check() error {
	if ext := strings.ToLower(filepath.Ext(f.Screenshot)); ext != "" && ext != ".png" {
		return command.Bad("--screenshot writes a PNG, and %s would not say so; end the name in .png", f.Screenshot)
	}
	return nil
}

func (f *pictureFlags) shoot(w io.Writer, app *skein.App, level png.CompressionLevel) error {
	picture, err := app.Screenshot(f.Resolution.width, f.Resolution.height)
	if err != nil {
		return err
	}
	return (&png.Encoder{CompressionLevel: level}).Encode(w, picture)
}
