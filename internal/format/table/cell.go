package table

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
)

// Cell is one value as a file has it.
type Cell struct {
	Empty bool   // it has no value
	Type  Type   // Text, unless the format has types of its own
	Bits  uint64 // as in [Values]
	Text  []byte
}

// TextCell returns a cell of a format that has only text.
func TextCell(text []byte) Cell { return Cell{Type: Text, Text: text, Empty: len(text) == 0} }

// FloatCell returns a cell with a number that a reader has worked out.
func FloatCell(x float64) Cell { return Cell{Type: Float64, Bits: math.Float64bits(x)} }

// Bytes returns the value as text.
func (c Cell) Bytes() []byte {
	if c.Type == Text || c.Empty {
		return c.Text
	}
	return c.Type.AppendNumber(nil, c.Bits)
}

// Parser converts the cells of one file, whose numbers must agree in their decimal mark.
type Parser struct {
	mark   byte   // that mark, once one has been seen
	number []byte // scratch space for a cell whose decimal comma becomes a point
}

var errEmpty = errors.New("the cell is empty; give it a number")

// Float returns the nearest float with 32 or 64 bits. It may be NaN or an infinity.
func (p *Parser) Float(c Cell, bits int) (float64, error) {
	var x float64
	switch {
	case c.Empty:
		return 0, errEmpty
	case c.Type == Float32:
		return float64(math.Float32frombits(uint32(c.Bits))), nil
	case c.Type == Float64:
		x = math.Float64frombits(c.Bits)
	default:
		return p.parseFloat(c.Bytes(), bits)
	}
	if bits == 32 && math.IsInf(float64(float32(x)), 0) && !math.IsInf(x, 0) {
		return 0, fmt.Errorf("%v is too large for a float32", x)
	}
	return x, nil
}

// Finite is like [Parser.Float], and refuses NaN and the infinities.
func (p *Parser) Finite(c Cell, bits int) (float64, error) {
	x, err := p.Float(c, bits)
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("%s is not a finite number", Excerpt(c.Bytes()))
	}
	return x, err
}

func (p *Parser) parseFloat(cell []byte, bits int) (float64, error) {
	text, mark := p.plain(cell)
	x, err := strconv.ParseFloat(string(text), bits)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("%s is too large for a float%d", Excerpt(cell), bits)
	case err != nil:
		return 0, fmt.Errorf("%s is not a number", Excerpt(cell))
	case mark == p.mark || bytes.IndexByte(text, '.') < 0:
	case p.mark != 0:
		return 0, fmt.Errorf(
			"%s follows numbers with %q as their decimal mark; use one mark, and no thousands separators",
			Excerpt(cell), p.mark)
	default:
		p.mark = mark
	}
	return x, nil
}

// plain returns a number with an ASCII sign and a decimal point, and the mark that it had.
func (p *Parser) plain(cell []byte) (text []byte, mark byte) {
	text = bytes.TrimSpace(cell)
	if rest, ok := bytes.CutPrefix(text, []byte("−")); ok {
		text = slices.Concat([]byte("-"), rest)
	}
	comma := bytes.IndexByte(text, ',')
	if comma < 0 {
		return text, '.'
	}
	p.number = append(p.number[:0], text...)
	p.number[comma] = '.'
	return p.number, ','
}

// Int returns a whole number.
func (p *Parser) Int(c Cell) (int64, error) {
	if n, err := strconv.ParseInt(string(c.Bytes()), 10, 64); err == nil {
		return n, nil
	}
	n, err := p.whole(c)
	if err != nil {
		return 0, err
	}
	if !n.IsInt64() {
		return 0, fmt.Errorf("%s does not fit an int64", Excerpt(c.Bytes()))
	}
	return n.Int64(), nil
}

// Uint returns a whole number that is not negative.
func (p *Parser) Uint(c Cell) (uint64, error) {
	if n, err := strconv.ParseUint(string(c.Bytes()), 10, 64); err == nil {
		return n, nil
	}
	n, err := p.whole(c)
	if err != nil {
		return 0, err
	}
	if !n.IsUint64() {
		return 0, fmt.Errorf("%s is negative, or does not fit a uint64", Excerpt(c.Bytes()))
	}
	return n.Uint64(), nil
}

// whole accepts 3.0 and 1e+05, as pandas and R write integers so.
func (p *Parser) whole(c Cell) (*big.Int, error) {
	x, err := p.Finite(c, 64)
	if err != nil {
		return nil, err
	}
	var exact big.Rat
	text, _ := p.plain(c.Bytes())
	_, fraction, _ := bytes.Cut(text, []byte("."))
	switch {
	case c.Type != Text:
		exact.SetFloat64(x)
	case string(fraction) == "000":
		return nil, fmt.Errorf("%s may have a thousands separator; write the number in digits alone", Excerpt(c.Text))
	case x == 0: // whose exponent may be huge
	default:
		if _, ok := exact.SetString(string(text)); !ok {
			return nil, fmt.Errorf("%s is not a number", Excerpt(c.Text))
		}
	}
	if !exact.IsInt() {
		return nil, fmt.Errorf("%s is not a whole number", Excerpt(c.Bytes()))
	}
	return exact.Num(), nil
}

// Bool accepts true and false, T and F, and 1 and 0.
func (p *Parser) Bool(c Cell) (bool, error) {
	value, err := strconv.ParseBool(string(bytes.TrimSpace(c.Bytes())))
	if err != nil {
		return false, fmt.Errorf("%s is neither true nor false", Excerpt(c.Bytes()))
	}
	return value, nil
}
