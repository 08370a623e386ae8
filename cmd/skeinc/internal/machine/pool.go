package machine

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
)

// Pool is the constants of an assembly file.
type Pool struct{ words []uint64 }

// Address returns the operand for some consecutive constants.
func (p *Pool) Address(words ...uint64) string {
	i := 0
	for i < len(p.words) && !slices.Equal(p.words[i:min(i+len(words), len(p.words))], words) {
		i++
	}
	if i == len(p.words) {
		p.words = append(p.words, words...)
	}
	return fmt.Sprintf("constants<>+%d(SB)", 8*i)
}

// Table returns the operand for some bytes, whose number must be a multiple of 8.
func (p *Pool) Table(bytes []byte) string {
	var words []uint64
	for word := range slices.Chunk(bytes, 8) {
		words = append(words, binary.LittleEndian.Uint64(word))
	}
	return p.Address(words...)
}

// PackingTable returns the operand for a table with an entry for each mask of some lanes. An entry lists the parts of
// the lanes that are set, a byte for each, and is then filled with zeros.
func (p *Pool) PackingTable(lanes, partsOfLane int) string {
	var table []byte
	for mask := range 1 << lanes {
		entry := make([]byte, 0, lanes*partsOfLane)
		for part := range cap(entry) {
			if mask>>(part/partsOfLane)&1 != 0 {
				entry = append(entry, byte(part))
			}
		}
		table = append(table, entry[:cap(entry)]...)
	}
	return p.Table(table)
}

// String returns the pool's declaration.
func (p *Pool) String() string {
	if len(p.words) == 0 {
		return ""
	}
	var text strings.Builder
	for i, bits := range p.words {
		fmt.Fprintf(&text, "\nDATA constants<>+%d(SB)/8, $%#x", 8*i, bits)
	}
	return fmt.Sprintf("%s\nGLOBL constants<>(SB), RODATA|NOPTR, $%d\n", &text, 8*len(p.words))
}
