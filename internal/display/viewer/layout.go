package viewer

import (
	"unicode"

	"github.com/skein/skein/internal/platform/window"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// signs is the key that a US keyboard has each sign on.
var signs = map[rune]systems.Key{
	'-': systems.KeyMinus, '=': systems.KeyEqual, '+': systems.KeyEqual, '.': systems.KeyPeriod,
	'[': systems.KeyLeftBracket, ']': systems.KeyRightBracket, ',': systems.KeyComma, '/': systems.KeySlash,
}

// Shortcut returns the key that an event stands for in a shortcut, or 0 for none. Keys are numbered by their position,
// which suits flying and games, but a shortcut goes by what is printed on the key.
func Shortcut(e window.Event) systems.Key {
	position := systems.Key(e.Key)
	char := unicode.ToLower(e.Char)
	if char >= 'a' && char <= 'z' {
		return systems.KeyA + systems.Key(char-'a')
	}
	if key, ok := signs[char]; ok {
		return key
	}
	// Keyboards for other scripts, such as Cyrillic, have the US letters printed beside their own.
	inLatinLayout := char != 0 && unicode.In(char, unicode.Latin, unicode.Common)
	if inLatinLayout && position >= systems.KeyA && position <= systems.KeyZ {
		return 0
	}
	return position
}

// Flies reports whether the key at a position moves the camera in [Flight]. Pressed alone, it is then no shortcut.
func Flies(position systems.Key) bool {
	var down [256]bool
	down[position] = true
	return Flight(&down) != vec.Vec3{}
}
