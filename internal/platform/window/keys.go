//go:build gl

package window

import (
	"slices"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// keys is in the order of the constants of package systems, which lies above this one.
var keys = slices.Concat(run(glfw.KeyA, glfw.KeyZ), run(glfw.Key0, glfw.Key9), run(glfw.KeyF1, glfw.KeyF12), []glfw.Key{
	glfw.KeySpace, glfw.KeyEnter, glfw.KeyEscape, glfw.KeyTab, glfw.KeyBackspace, glfw.KeyDelete, glfw.KeyInsert,
	glfw.KeyHome, glfw.KeyEnd, glfw.KeyPageUp, glfw.KeyPageDown, glfw.KeyLeft, glfw.KeyRight, glfw.KeyUp, glfw.KeyDown,
	glfw.KeyLeftShift, glfw.KeyRightShift, glfw.KeyLeftControl, glfw.KeyRightControl, glfw.KeyLeftAlt, glfw.KeyRightAlt,
	glfw.KeyLeftSuper, glfw.KeyRightSuper, glfw.KeyMinus, glfw.KeyEqual, glfw.KeyLeftBracket, glfw.KeyRightBracket,
	glfw.KeyBackslash, glfw.KeySemicolon, glfw.KeyApostrophe, glfw.KeyGraveAccent, glfw.KeyComma, glfw.KeyPeriod, glfw.KeySlash,
})

var keypad = map[glfw.Key]glfw.Key{glfw.KeyKPEnter: glfw.KeyEnter, glfw.KeyKPAdd: glfw.KeyEqual, glfw.KeyKPSubtract: glfw.KeyMinus}

func run(first, last glfw.Key) (all []glfw.Key) {
	for key := first; key <= last; key++ {
		all = append(all, key)
	}
	return all
}

// keyNumber returns 0 for a key that has no number.
func keyNumber(key glfw.Key) uint8 {
	if twin, ok := keypad[key]; ok {
		key = twin
	}
	return uint8(slices.Index(keys, key) + 1)
}

// keyChar returns what a key types in the present layout, or 0.
func keyChar(key glfw.Key) rune {
	if key == glfw.KeyUnknown {
		return 0
	}
	for _, char := range glfw.GetKeyName(key, 0) {
		return char
	}
	return 0
}

func buttonNumber(b glfw.MouseButton) uint8 {
	if b > glfw.MouseButtonMiddle {
		return 0
	}
	return uint8(len(keys) + 1 + int(b))
}
