package tabular_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
)

func lammpsFrame(step int, columns string, rows ...string) string {
	return fmt.Sprintf("ITEM: TIMESTEP\n%d\nITEM: NUMBER OF ATOMS\n%d\nITEM: BOX BOUNDS pp pp pp\n-2 8\n0 10\n0 10\n"+
		"ITEM: ATOMS %s\n%s\n", step, len(rows), columns, strings.Join(rows, "\n"))
}

// threeFrames has the steps 0, 10 and 20 in each format. In each, x is the step and y counts the particles.
var threeFrames = map[string]string{
	"by frame.csv":    "step,id,x,y\n0,1,0,1\n0,2,0,2\n10,1,10,1\n10,2,10,2\n20,1,20,1\n20,2,20,2\n",
	"by particle.csv": "particle,t,x,y\na,20,20,1\na,0,0,1\na,10,10,1\nb,0,0,2\nb,10,10,2\nb,20,20,2\n",
	"f.xyz": "2\nstep=0\nX 0 1 0\nX 0 2 0\n2\nTimestep = 10\nX 10 1 0\nX 10 2 0\n" +
		"2\nnote=\"step=5\" step=20\nX 20 1 0\nX 20 2 0\n\n",
	"f.dump": lammpsFrame(0, "id x y z", "1 0 1 0", "2 0 2 0") + lammpsFrame(10, "id x y z", "1 10 1 0", "2 10 2 0") +
		lammpsFrame(20, "id x y z", "1 20 1 0", "2 20 2 0"),
}

func TestOneTimeFrameIsTaken(t *testing.T) {
	for name, text := range threeFrames {
		for choice, x := range map[string]string{
			"first": "[0 0]", "last": "[20 20]", "10": "[10 10]", "2": "[20 20]",
		} {
			im, warned, err := readXY(name, strings.NewReader(text), choice)
			simtest.Must(t, err)
			simtest.Equal(t, name+" "+choice, fmt.Sprint(im.Columns["x"], im.Columns["y"]), x+" [1 2]")
			simtest.Equal(
				t,
				"whether it says that it counts frames",
				strings.Contains(warned, "counts frames"),
				choice == "2",
			)
		}
		im, _, err := readXY(name, strings.NewReader(text), "all")
		simtest.Must(t, err)
		simtest.Equal(t, "all rows", im.Rows, 6)

		for choice, want := range map[string]string{
			"": "holds 3 time frames", "7": "it has no frame 7", "final": "must be first, last, all or a number",
		} {
			_, _, err := readXY(name, strings.NewReader(text), choice)
			simtest.Fails(t, err, want)
		}
	}
}

func TestTwoBlocksOfOneStepStayTwoFrames(t *testing.T) {
	text := lammpsFrame(5, "x y", "1 1") + lammpsFrame(5, "x y", "2 2")
	im, _, err := readXY("restarted.dump", strings.NewReader(text), "last")
	simtest.Must(t, err)
	simtest.Equal(t, "x", im.Columns["x"], []float32{2})
}

func TestEarlyFramesOfAFileThatIsCutShortLoad(t *testing.T) {
	for _, name := range []string{"f.xyz", "f.dump"} {
		text := strings.TrimSpace(threeFrames[name])
		text = text[:strings.LastIndex(text, "\n")]
		im, _, err := readXY(name, strings.NewReader(text), "10")
		simtest.Must(t, err)
		simtest.Equal(t, "x", im.Columns["x"], []float32{10, 10})
		_, _, err = readXY(name, strings.NewReader(text), "last")
		simtest.Fails(t, err, "the file ends here, without the last 1 of the frame's 2")
	}
}

func TestLAMMPSPositionsMayBeScaledOrUnwrapped(t *testing.T) {
	im, _, err := readXY("atom.dump", strings.NewReader(lammpsFrame(0, "id type xs yu zs", "1 1 0.5 17 0.25")), "")
	simtest.Must(t, err)
	simtest.Equal(t, "columns", fmt.Sprint(im.Columns), "map[x:[3] y:[17] z:[2.5]]")
	simtest.Equal(t, "box", [][3]float64{im.Box.Lo, im.Box.Hi}, [][3]float64{{-2, 0, 0}, {8, 10, 10}})
}

func TestBadBlockNamesTheCauseAndThePlace(t *testing.T) {
	const properties = "Properties=species:S:1:pos:R:3"
	good := lammpsFrame(0, "x y", "1 1")
	for text, want := range map[string]string{
		lammpsFrame(0, "id x y", "1 2"):                  "line 10: it has 2 cells, and the header has 3",
		lammpsFrame(0, "x y", "1 nan"):                   `line 10, column 2 (y): "nan" is not a finite number`,
		good + "2 2\n":                                   `line 11: "2 2" is not the ITEM`,
		good + lammpsFrame(1, "y x", "1 1"):              "its columns differ",
		strings.Replace(good, "-2 8", "8 -2", 1):         "line 6: the box's bounds need a lower number",
		strings.Replace(good, "OF ATOMS", "OF BONDS", 1): "has no place in a dump of atoms",

		strings.Replace(lammpsFrame(0, "xs ys", "1 1"), "-2 8", "-2 8 1", 1): "triclinic",

		"1\n" + properties + "\nX 1 2\n":                 "line 3: it has 3 cells, and the properties have 4",
		"1\n" + properties + "\nX 1 2 3\nX 4 5 6\n":      `line 4: "X 4 5 6" is not the count`,
		"1\n" + properties + ":q:R\nX 1 2 3\n":           "line 2: each of the Properties needs a name",
		"1\n" + properties + ":q:R:999999999\nX 1 2 3\n": "over 100000 columns",
		"1\nLattice=\"1 2\" " + properties + "\nX 1 2 3": "Lattice must have nine numbers",
		"999999999999\n\nX 1 2 3\n":                      "without the last 999999999998",
	} {
		_, _, err := readXY("f.xyz", strings.NewReader(text), "")
		simtest.Fails(t, err, want)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"x,y\n1,2\n", "# x y z\n1 2 3", "\"x\";\"y\"\n\"a\n\";1,5;2\r", "\xff\xfex\x00"} {
		f.Add(seed)
	}
	for _, seed := range threeFrames {
		f.Add(seed)
	}
	f.Add("1\nLattice=\"1 0 0 0 1 0 0 0 1\" Properties=species:S:1:pos:R:3:momenta:R:3:masses:R:1\nH 1 2 3 4 5 6 7\n")
	f.Fuzz(func(t *testing.T, text string) {
		im, _, err := readXY("f.xyz", strings.NewReader(text), "last")
		if err != nil {
			return
		}
		for name, column := range im.Columns {
			if len(column) != im.Rows {
				t.Errorf("%s has %d of %d rows", name, len(column), im.Rows)
			}
		}
	})
}

func TestTimeIsAFrameIfAnyIDRepeats(t *testing.T) {
	_, _, err := readXY("f.csv", strings.NewReader("time,id,particle,x,y\n0,1,1,0,0\n0,2,2,0,0\n1,3,2,0,0\n"), "")
	simtest.Fails(t, err, "holds 2 time frames")
}

func TestFrameMayHaveNoRows(t *testing.T) {
	for choice, rows := range map[string]int{"last": 0, "9": 0, "all": 1} {
		im, _, err := readXY("f.xyz", strings.NewReader("1\nstep=3\nX 1 1 1\n0\nstep=9\n"), choice)
		simtest.Must(t, err)
		simtest.Equal(t, "rows of "+choice, im.Rows, rows)
	}
}
