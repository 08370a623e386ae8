package lua

// A Value is any Lua value, and its zero is nil. Numbers and booleans need no allocation.
//
// Go's == compares two strings by identity, so use it only where one side is no string.
type Value struct {
	// ref is nil, isNumber, a bool, *text, *Table, *closure, *native or *Userdata.
	ref    any
	number float64
}

type isNumber struct{}

// A text is a string with an identity, so that its memory counts once however often it is stored.
type text struct {
	bytes  string
	buffer *buffer // nil unless there is room to append
	mark   mark
}

// Userdata is a Go value that a program can hold.
type Userdata struct {
	Data  any
	class *Class
	mark  mark
}

// A Class gives userdata its operators. Each works like the metamethod of that name, and may be nil.
type Class struct {
	Index, NewIndex, Len, Negate    Function
	Add, Subtract, Multiply, Divide Function
}

// A Function is called by Lua. It reads its arguments with [State.Arg], pushes its results, and returns their count.
type Function func(s *State) int

type native struct{ run Function }

// Type is what Lua's type function tells apart.
type Type uint8

// The types of values.
const (
	TypeNil Type = iota
	TypeBool
	TypeNumber
	TypeString
	TypeFunction
	TypeUserdata
	TypeTable
)

var typeNames = [...]Value{
	Constant("nil"), Constant("boolean"), Constant("number"), Constant("string"),
	Constant("function"), Constant("userdata"), Constant("table"),
}

func (t Type) String() string { return typeNames[t].String() }

// Nil is Lua's nil.
var Nil Value

// Number returns a number as a value.
func Number(x float64) Value { return Value{ref: isNumber{}, number: x} }

// Int returns a whole number as a value.
func Int(i int) Value { return Number(float64(i)) }

// Bool returns a boolean as a value.
func Bool(b bool) Value { return Value{ref: b} }

// Constant returns a string that counts towards no program's memory, and that States may share.
func Constant(s string) Value { return Value{ref: &text{bytes: s, mark: permanent}} }

// Value returns the function as a value.
func (f Function) Value() Value { return Value{ref: &native{run: f}} }

// oneByte holds the strings of one byte, so that going through a string allocates nothing.
var oneByte = func() (all [256]Value) {
	for i := range all {
		all[i] = Constant(string([]byte{byte(i)}))
	}
	return all
}()

// NewString returns a string that counts towards the program's memory.
func (s *State) NewString(bytes string) Value {
	if len(bytes) == 1 {
		return oneByte[bytes[0]]
	}
	s.allocate(objectSize + len(bytes))
	return Value{ref: &text{bytes: bytes}}
}

// NewUserdata wraps a Go value.
func (s *State) NewUserdata(data any, class *Class) Value {
	s.allocate(objectSize)
	return Value{ref: &Userdata{Data: data, class: class}}
}

// Type returns the value's type.
func (v Value) Type() Type {
	switch v.ref.(type) {
	case nil:
		return TypeNil
	case bool:
		return TypeBool
	case isNumber:
		return TypeNumber
	case *text:
		return TypeString
	case *Table:
		return TypeTable
	case *Userdata:
		return TypeUserdata
	default:
		return TypeFunction
	}
}

// IsNil reports whether the value is nil.
func (v Value) IsNil() bool { return v.ref == nil }

// IsTrue reports whether the value is neither nil nor false.
func (v Value) IsTrue() bool {
	if b, ok := v.ref.(bool); ok {
		return b
	}
	return v.ref != nil
}

// Is reports whether the value is this string.
func (v Value) Is(s string) bool {
	t, ok := v.ref.(*text)
	return ok && t.bytes == s
}

func (v Value) isNumber() bool {
	_, ok := v.ref.(isNumber)
	return ok
}

// Number returns the value if it is a number.
func (v Value) Number() (float64, bool) { return v.number, v.isNumber() }

// Table returns the value if it is a table, or else nil.
func (v Value) Table() *Table {
	t, _ := v.ref.(*Table)
	return t
}

// Userdata returns the value if it is userdata, or else nil.
func (v Value) Userdata() *Userdata {
	u, _ := v.ref.(*Userdata)
	return u
}

// String is Lua's tostring, but gives "a table" and the like in place of an address.
func (v Value) String() string {
	switch ref := v.ref.(type) {
	case nil:
		return "nil"
	case bool:
		if ref {
			return "true"
		}
		return "false"
	case isNumber:
		var buffer [32]byte
		return string(appendNumber(buffer[:0], v.number))
	case *text:
		return ref.bytes
	}
	return "a " + v.Type().String()
}

// toNumber also takes a string that spells a number.
func (v Value) toNumber() (float64, bool) {
	if t, ok := v.ref.(*text); ok {
		return parseNumber(t.bytes)
	}
	return v.Number()
}

// isText reports whether the value can stand where a string is wanted.
func (v Value) isText() bool {
	_, ok := v.ref.(*text)
	return ok || v.isNumber()
}

func (s *State) equal(a, b Value) bool {
	switch ref := a.ref.(type) {
	case isNumber:
		return b.isNumber() && a.number == b.number
	case *text:
		other, ok := b.ref.(*text)
		if !ok || len(other.bytes) != len(ref.bytes) {
			return false
		}
		if other != ref {
			s.chargeCopy(len(ref.bytes))
		}
		return other.bytes == ref.bytes
	}
	return a.ref == b.ref
}
