package systems

import (
	"slices"
	"strings"
)

// Key is a key by its place on a US keyboard, a mouse button, or an action from
// [Device.Action]. Replays store these numbers, so they never change.
type Key uint8

// The keys and buttons.
const (
	KeyA Key = iota + 1
	KeyB
	KeyC
	KeyD
	KeyE
	KeyF
	KeyG
	KeyH
	KeyI
	KeyJ
	KeyK
	KeyL
	KeyM
	KeyN
	KeyO
	KeyP
	KeyQ
	KeyR
	KeyS
	KeyT
	KeyU
	KeyV
	KeyW
	KeyX
	KeyY
	KeyZ
	Key0
	Key1
	Key2
	Key3
	Key4
	Key5
	Key6
	Key7
	Key8
	Key9
	KeyF1
	KeyF2
	KeyF3
	KeyF4
	KeyF5
	KeyF6
	KeyF7
	KeyF8
	KeyF9
	KeyF10
	KeyF11
	KeyF12
	KeySpace
	KeyEnter
	KeyEscape
	KeyTab
	KeyBackspace
	KeyDelete
	KeyInsert
	KeyHome
	KeyEnd
	KeyPageUp
	KeyPageDown
	KeyLeft
	KeyRight
	KeyUp
	KeyDown
	KeyLeftShift
	KeyRightShift
	KeyLeftControl
	KeyRightControl
	KeyLeftAlt
	KeyRightAlt
	KeyLeftSuper
	KeyRightSuper
	KeyMinus
	KeyEqual
	KeyLeftBracket
	KeyRightBracket
	KeyBackslash
	KeySemicolon
	KeyApostrophe
	KeyGrave
	KeyComma
	KeyPeriod
	KeySlash
	MouseLeft
	MouseRight
	MouseMiddle
)

// Actions take the highest values of a Key.
const (
	keyCount    = 256
	firstAction = 192
	maxActions  = keyCount - firstAction
)

// A keySet has a bit for each value of a Key.
type keySet [keyCount / 64]uint64

func (s *keySet) has(k Key) bool { return s[k/64]&(1<<(k%64)) != 0 }

func (s *keySet) set(k Key, member bool) {
	if member {
		s[k/64] |= 1 << (k % 64)
	} else {
		s[k/64] &^= 1 << (k % 64)
	}
}

// keyNames is by Key, and so in the order of the constants. No key has the value 0.
var keyNames = slices.Concat([]string{""}, strings.Fields(`
	a b c d e f g h i j k l m n o p q r s t u v w x y z
	0 1 2 3 4 5 6 7 8 9
	f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12
	space enter escape tab backspace delete insert home end page_up page_down
	left right up down
	left_shift right_shift left_control right_control left_alt right_alt left_super right_super
	minus equal left_bracket right_bracket backslash semicolon apostrophe grave comma period slash
	mouse_left mouse_right mouse_middle`))
