package table

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// maxFrames is the most that a file may have.
const maxFrames = 10_000_000

// FrameColumns may say which frame a row is in, unless it is in a block. The first that a file has counts. The last two
// are often a property of an entity, such as the time of its birth, and so count only if an id comes twice.
var FrameColumns = []string{"frame", "step", "timestep", "time", "t"}

// IDColumns may say which entity a row is of.
var IDColumns = []string{"id", "particle", "track", "track_id"}

// Selection is a [File] with the rows of one frame.
type Selection struct {
	File
	Column int    // that tells the frames apart, or -1
	Box    Box    // of the frame
	Remark string // what the user should know of the choice, or ""

	frame frameKey
	all   bool // every row counts
}

// A frameKey tells a frame from the others, and orders them.
type frameKey struct {
	block int
	step  float64
}

// errEnough ends a scan early.
var errEnough = errors.New("the scan has seen enough")

// SelectFrame takes the frame that a choice names: "first", "last", a step, or "all" for every row. With no choice,
// the file must have only one. The columns in own have a meaning already, and are no frames.
func SelectFrame(f File, names Names, own []int, choice string) (*Selection, error) {
	s := &Selection{File: f, Column: -1, all: true}
	if choice == "all" {
		return s, nil
	}
	step, err := strconv.ParseFloat(choice, 64)
	if err != nil && !slices.Contains([]string{"", "first", "last"}, choice) {
		return nil, fmt.Errorf("--load-frame is %q, and must be first, last, all or a number", choice)
	}
	isChosen := func(key frameKey) bool { return err == nil && key.step == step }
	if err := s.findColumn(names, own, choice != ""); err != nil {
		return nil, err
	}
	boxes, surveyErr := s.survey(func(key frameKey) bool { return choice == "first" || isChosen(key) })
	if surveyErr != nil {
		return nil, surveyErr
	}
	frames := slices.SortedFunc(maps.Keys(boxes), func(a, b frameKey) int {
		return cmp.Or(a.block-b.block, cmp.Compare(a.step, b.step))
	})
	if len(frames) == 0 {
		return s, nil
	}
	chosen := slices.IndexFunc(frames, isChosen)
	if chosen < 0 {
		if chosen, err = s.choose(frames, choice, step); err != nil {
			return nil, err
		}
	}
	s.frame = frames[chosen]
	s.Box = boxes[s.frame]
	s.all = false
	return s, nil
}

// choose returns the index of a frame, for a choice that is no frame's step.
func (s *Selection) choose(frames []frameKey, choice string, number float64) (int, error) {
	what := "step"
	if s.Column >= 0 {
		what = s.Columns()[s.Column]
	}
	last := len(frames) - 1
	spell := func(i int) string { return strconv.FormatFloat(frames[i].step, 'f', -1, 64) }
	extent := fmt.Sprintf("%d time frames, from %s %s to %s", len(frames), what, spell(0), spell(last))
	switch index := int(number); {
	case choice == "first" || choice == "" && last == 0:
		return 0, nil
	case choice == "last":
		return last, nil
	case choice == "":
		return 0, fmt.Errorf("it holds %s; choose one with --load-frame first, last or its %s, "+
			"or take every row with --load-frame all", extent, what)
	case float64(index) != number || index < 0 || index > last:
		return 0, fmt.Errorf("it has no frame %s, but %s", choice, extent)
	default:
		if last > 0 {
			s.Remark = fmt.Sprintf("no frame has the %s %s, so that counts frames from 0, and means %s %s",
				what, choice, what, spell(index))
		}
		return index, nil
	}
}

// findColumn sets s.Column. Unless a frame was asked for, a column of time needs an id that repeats.
func (s *Selection) findColumn(names Names, own []int, asked bool) error {
	for _, name := range FrameColumns {
		column, _ := names.Find(s.Columns(), name) // of two, the first will do
		if column < 0 || slices.Contains(own, column) {
			continue
		}
		if doubtful := name == "time" || name == "t"; doubtful && !asked {
			repeats, err := s.anyIDRepeats(names)
			if !repeats {
				return err
			}
		}
		s.Column = column
		break
	}
	return nil
}

func (s *Selection) anyIDRepeats(names Names) (bool, error) {
	const remembered = 1 << 20
	var columns []int
	for _, name := range IDColumns {
		if column, _ := names.Find(s.Columns(), name); column >= 0 { // of two, the first will do
			columns = append(columns, column)
		}
	}
	if columns == nil {
		return false, nil
	}
	type id struct {
		column int
		text   string
	}
	seen := map[id]bool{}
	err := s.File.Scan(columns, func(row *Row) error {
		for i, cell := range row.Cells {
			key := id{column: i, text: string(cell.Bytes())}
			if seen[key] {
				return errEnough
			}
			if len(seen) < remembered {
				seen[key] = true
			}
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		return true, nil
	}
	return false, err
}

// survey returns the box of each frame. It stops at a block that is enough, so a file that is cut short later will do.
func (s *Selection) survey(enough func(frameKey) bool) (map[frameKey]Box, error) {
	boxes := map[frameKey]Box{}
	var latest frameKey
	err := s.scanFrames(nil, func(key frameKey, row *Row) error {
		if len(boxes) > 0 && key == latest {
			return nil
		}
		latest = key
		boxes[key] = Box{}
		if row.Block != nil {
			boxes[key] = row.Block.Box
		}
		switch {
		case len(boxes) > maxFrames:
			return row.Place.Errorf("there are over %d time frames", maxFrames)
		case row.Block == nil && s.Column < 0, row.Block != nil && enough(key):
			return errEnough
		}
		return nil
	})
	return boxes, err
}

// Scan visits the rows of the frame.
func (s *Selection) Scan(wanted []int, visit func(row *Row) error) error {
	if s.all {
		return s.File.Scan(wanted, func(row *Row) error {
			if row.Absent {
				return nil
			}
			return visit(row)
		})
	}
	return s.scanFrames(wanted, func(key frameKey, row *Row) error {
		switch {
		case key != s.frame:
			return nil
		case row.Absent:
			return errEnough
		}
		if err := visit(row); err != nil || !row.EndsBlock {
			return err
		}
		return errEnough
	})
}

// scanFrames scans the whole file, and says which frame each row is in.
func (s *Selection) scanFrames(wanted []int, visit func(key frameKey, row *Row) error) error {
	if s.Column >= 0 {
		wanted = append(slices.Clip(wanted), s.Column)
	}
	var parser Parser
	err := s.File.Scan(wanted, func(row *Row) (err error) {
		var key frameKey
		switch {
		case row.Block != nil:
			key = frameKey{block: row.Block.Number, step: row.Block.Step}
		case s.Column >= 0:
			key.step, err = parser.Finite(row.Cells[len(wanted)-1], 64)
		}
		if err != nil {
			err = fmt.Errorf("%w; if the column holds no time frames, give --load-frame all", err)
			return row.Place.InColumn(s, s.Column, err)
		}
		return visit(key, row)
	})
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}
