package cli

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/tool/command"
)

// A colorRange is the value of --color-range.
type colorRange struct{ lo, hi float64 }

func (r *colorRange) UnmarshalText(text []byte) error {
	loText, hiText, _ := strings.Cut(string(text), ":")
	lo, loErr := strconv.ParseFloat(strings.TrimSpace(loText), 64)
	hi, hiErr := strconv.ParseFloat(strings.TrimSpace(hiText), 64)
	usable := loErr == nil && hiErr == nil && lo < hi && !math.IsInf(hi-lo, 0)
	if !usable {
		return fmt.Errorf("%q is no range; give two finite numbers, the lower first, as in -1:2.5", text)
	}
	*r = colorRange{lo: lo, hi: hi}
	return nil
}

// setUpColors applies --color-by and --color-range. It needs a started App, as the fields are those of its world.
func (f *pictureFlags) setUpColors(app *skein.App) error {
	if f.ColorBy == "" && f.ColorRange != nil {
		return command.Bad("--color-range needs a field; name one with --color-by")
	}
	fixed := valueOr(f.ColorRange, colorRange{})
	if err := app.ColorBy(f.ColorBy, fixed.lo, fixed.hi); err != nil {
		return command.Bad("--color-by: %w", err)
	}
	return nil
}
