package viewer_test

import (
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/display/viewer"
	"github.com/skein/skein/internal/platform/window"
	"github.com/skein/skein/systems"
)

func TestShortcutsFollowWhatIsPrintedOnTheKey(t *testing.T) {
	for name, c := range map[string]struct {
		position systems.Key
		char     rune
		want     systems.Key
	}{
		"German Z":          {systems.KeyY, 'z', systems.KeyZ},
		"German plus":       {systems.KeyRightBracket, '+', systems.KeyEqual},
		"French A":          {systems.KeyQ, 'a', systems.KeyA},
		"French M":          {systems.KeySemicolon, 'm', systems.KeyM},
		"Dvorak apostrophe": {systems.KeyQ, '\'', 0},
		"Bépo à":            {systems.KeyZ, 'à', 0},
		"Russian я":         {systems.KeyZ, 'я', systems.KeyZ},
		"F5":                {systems.KeyF5, 0, systems.KeyF5},
	} {
		simtest.Equal(t, name, viewer.Shortcut(window.Event{Key: uint8(c.position), Char: c.char}), c.want)
	}
}
