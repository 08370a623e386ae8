package schemajson

import (
	"bytes"
	"encoding/hex"
	"image/color"
	"math"
	"math/big"
	"strconv"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/jsonfile"
	"github.com/skein/skein/soa"
)

// Decoder sets the fields of drafts, variables and singletons. Those that the JSON leaves
// out stay as they are.
type Decoder struct {
	*jsonfile.Reader
	Assets Assets

	// Link reads a reference to an entity. If it is nil, there may be none.
	Link func(n *Node)
}

// nobody is the entity to give to the fields of drafts, variables and singletons, which belong to none.
var nobody soa.Entity

// Decode reads one value.
func (d *Decoder) Decode(n *Node) {
	switch n.Kind() {
	case soa.Bool:
		n.SetBool(nobody, d.Bool())
	case soa.Int, soa.Uint:
		d.whole(n)
	case soa.Float:
		d.float(n)
	case soa.Enum, soa.String:
		if n.Kind() == soa.Enum && !d.AtText() {
			d.whole(n)
		} else {
			d.check(n.SetText(nobody, string(d.Text())))
		}
	case soa.EntityRef:
		switch {
		case d.Null():
			n.SetEntity(nobody, nobody)
		case d.Link == nil:
			d.Want("null, as no entity can be named here,")
		default:
			d.Link(n)
		}
	case soa.AssetRef:
		d.assetRef(n)
	case soa.Slice:
		d.list(n)
	default:
		if n.Tuple {
			d.tuple(n)
		} else {
			d.Object(func(key []byte) { d.Member(n, key) })
		}
	}
}

// list replaces all of a list's elements.
func (d *Decoder) list(n *Node) {
	d.check(n.SetLen(nobody, 0))
	d.Array(func(i int) {
		if err := n.SetLen(nobody, i+1); err != nil {
			d.check(err)
			return
		}
		d.Decode(n.at(i))
	})
}

func (d *Decoder) assetRef(n *Node) {
	if d.Null() {
		n.SetUUID(nobody, [16]byte{})
		return
	}
	text := d.Text()
	if d.Err() != nil {
		return
	}
	id, known := n.resolved[string(text)]
	if !known {
		var err error
		if id, err = d.Assets.Resolve(n.Type(), string(text)); err != nil {
			d.check(err)
			return
		}
		n.resolved[string(text)] = id
	}
	n.SetUUID(nobody, id)
}

// check blames the value that was read last for an error, if there is one.
func (d *Decoder) check(err error) {
	if err != nil {
		d.Fail("%w", err)
	}
}

// Member reads the value of one key of a struct.
func (d *Decoder) Member(n *Node, key []byte) {
	for i := range n.Parts {
		if n.Parts[i].Key() == string(key) {
			d.Decode(&n.Parts[i])
			return
		}
	}
	var known []string
	for i := range n.Parts {
		known = append(known, n.Parts[i].Key())
	}
	d.Unknown(key, known...)
}

// tuple reads a vector, an array or a colour. A colour that lacks its alpha is opaque.
func (d *Decoder) tuple(n *Node) {
	if n.Colour && d.AtText() {
		d.hexColour(n)
		return
	}
	count := 0
	d.Array(func(i int) {
		count++
		if i < len(n.Parts) {
			d.Decode(&n.Parts[i])
		} else {
			d.Skip()
		}
	})
	if n.Colour && count == 3 {
		d.setChannel(&n.Parts[3], 1, 255)
	} else if count != len(n.Parts) {
		d.Fail("it needs %d values, and has %d", len(n.Parts), count)
	}
}

// hexColour reads "#rrggbb" or "#rrggbbaa", in sRGB.
func (d *Decoder) hexColour(n *Node) {
	text := string(d.Text())
	c, err := hex.DecodeString(text[min(1, len(text)):])
	if err != nil || len(c) < 3 || len(c) > 4 || text[0] != '#' {
		d.Fail(`%.60q is no colour; write "#rrggbb", or an array`, text)
		return
	}
	c = append(c, 255)
	light := gfx.Linear(color.NRGBA{R: c[0], G: c[1], B: c[2], A: c[3]})
	for i, x := range [...]float32{light.R, light.G, light.B, light.A} {
		d.setChannel(&n.Parts[i], x, c[i])
	}
}

// setChannel sets a float to the linear value, and a byte to the level.
func (d *Decoder) setChannel(n *Node, linear float32, level uint8) {
	if n.Kind() == soa.Float {
		d.check(n.SetFloat(nobody, float64(linear)))
	} else {
		d.check(n.SetUint(nobody, uint64(level)))
	}
}

// notFinite is the strings that stand for the floats that JSON has no numbers for.
var notFinite = map[string]float64{"NaN": math.NaN(), "+Inf": math.Inf(1), "-Inf": math.Inf(-1)}

func (d *Decoder) float(n *Node) {
	if d.AtText() {
		text := d.Text()
		x, ok := notFinite[string(text)]
		if !ok {
			d.Fail("there is the string %.40q where a number should be; write it without quotes", text)
		}
		d.check(n.SetFloat(nobody, x))
		return
	}
	text := d.Number()
	x, err := strconv.ParseFloat(string(text), n.bits)
	if err != nil {
		d.Fail("%.40s is too large for a float of %d bits", text, n.bits)
	}
	d.check(n.SetFloat(nobody, x))
}

func (d *Decoder) whole(n *Node) {
	text := Whole(d.Number())
	if n.Kind() == soa.Uint {
		x, err := strconv.ParseUint(string(text), 10, 64)
		if err != nil {
			d.Fail("%.40s is not a whole number from 0 that fits 64 bits", text)
		}
		d.check(n.SetUint(nobody, x))
		return
	}
	x, err := strconv.ParseInt(string(text), 10, 64)
	if err != nil {
		d.Fail("%.40s is not a whole number that fits 64 bits", text)
	}
	d.check(n.SetInt(nobody, x))
}

// Whole returns a number such as 1e3 or 1000.0 in plain digits, and any other as it stands.
func Whole(number []byte) []byte {
	const (
		maxLength = 60  // so that a long number costs no time
		precision = 256 // bits, which is enough that no fraction of that length is rounded away
	)
	if len(number) > maxLength || !bytes.ContainsAny(number, ".eE") {
		return number
	}
	x, ok := new(big.Float).SetPrec(precision).SetString(string(number))
	if !ok || !x.IsInt() || x.MantExp(nil) > 64 {
		return number
	}
	return x.Append(nil, 'f', 0)
}
