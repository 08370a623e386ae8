package ir

import "slices"

// Loop is a natural loop: the blocks from which its header can be reached again without leaving it.
// A nil Loop stands for the whole function.
type Loop struct {
	Header *Block
	Parent *Loop
}

// Holds reports whether a block lies in the loop, or in one within it.
func (l *Loop) Holds(block *Block) bool {
	for around := block.Loop; around != l; around = around.Parent {
		if around == nil {
			return false
		}
	}
	return true
}

// IsHeader reports whether the block is where a loop begins.
func (block *Block) IsHeader() bool { return block.Loop != nil && block.Loop.Header == block }

// IsDetour reports whether the block seldom runs although those around it do.
func (block *Block) IsDetour() bool { return block.Cold && !block.IsHeader() }

// Dominates reports whether every path to other goes through the block.
func (block *Block) Dominates(other *Block) bool {
	for other.depth > block.depth {
		other = other.Idom
	}
	return other == block
}

// Frequency guesses how many times the block runs in a call.
func (block *Block) Frequency() float64 {
	frequency := 1.0
	if block.IsDetour() {
		frequency /= 16
	}
	for l := block.Loop; l != nil; l = l.Parent {
		if l.Header.Cold {
			frequency *= 2
		} else {
			frequency *= 16
		}
	}
	return frequency
}

// findLoops sets each block's Loop. Inner loops come first, since their headers come later.
func findLoops(f *Func) {
	for _, header := range slices.Backward(f.Blocks) {
		loop := &Loop{Header: header}
		seen := map[*Block]bool{header: true}
		var claim func(block *Block)
		claim = func(block *Block) {
			if seen[block] {
				return
			}
			seen[block] = true
			if block.Loop == nil {
				block.Loop = loop
			} else if block.Loop != loop && block.Loop.Parent == nil {
				block.Loop.Parent = loop
			}
			for _, pred := range block.Preds {
				claim(pred)
			}
		}
		for _, pred := range header.Preds {
			if pred.Index >= header.Index {
				header.Loop = loop
				claim(pred)
			}
		}
	}
}
