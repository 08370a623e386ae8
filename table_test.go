package skein_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/dev/simtest/cells"
	"github.com/skein/skein/internal/private"
	_ "github.com/skein/skein/parquet"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

var tableNames = []string{"t.csv", "t.csv.gz", "t.parquet", "t.xyz"}

// A dish is the scenario cells, running.
type dish struct {
	*skein.Stage
	cells *cells.World
	log   strings.Builder
}

func tryDish(t *testing.T, options skein.Options) (d *dish, err error) {
	t.Helper()
	d = new(dish)
	app := skein.New(skein.Config{Workers: 2, Seed: 1, Log: slog.NewTextHandler(&d.log, nil)})
	d.Stage, err = cells.Scenario(func(_ *skein.Stage, w *cells.World) { d.cells = w }).Start(app, options)
	t.Cleanup(func() { simtest.Must(t, app.Stop()) })
	return d, err
}

func newDish(t *testing.T, options skein.Options) *dish {
	t.Helper()
	d, err := tryDish(t, options)
	simtest.Must(t, err)
	return d
}

func blankWith(table string) skein.Options {
	return skein.Options{Set: []string{"blank=true"}, Load: strings.NewReader(table), LoadName: "t"}
}

func (d *dish) table(t *testing.T, name string, columns ...string) string {
	t.Helper()
	var file bytes.Buffer
	simtest.Must(t, d.WriteTable(&file, name, columns...))
	return file.String()
}

// values lists every component of every cell, by the typed handles.
func (d *dish) values() (values []string) {
	w := d.cells
	for _, e := range d.Movers() {
		values = append(values, fmt.Sprintf("%#v", []string{
			fmt.Sprint(
				w.Position.Get(e),
			),
			fmt.Sprint(w.Velocity.Get(e)),
			fmt.Sprint(w.Cell.Get(e)),
			fmt.Sprint(w.Name.Get(e)),
			fmt.Sprint(
				w.Dose.Get(e),
			),
			fmt.Sprint(w.Marked.Has(e)),
			fmt.Sprint(w.Mother.Get(e)),
			fmt.Sprint(w.Visited.Get(e)),
		}))
	}
	return values
}

func TestEveryComponentSurvivesEveryFormat(t *testing.T) {
	original := newDish(t, skein.Options{Entities: new(simtest.Size(25_000, 40))}) // more than a batch
	want := original.values()
	for _, name := range tableNames {
		loaded := newDish(t, blankWith(original.table(t, name, "all")))
		for i, got := range loaded.values() {
			simtest.Equal(t, name+": a cell", got, want[i])
		}
		simtest.Equal(
			t,
			name+": cells and warnings",
			fmt.Sprint(loaded.Entities(), loaded.log.String()),
			fmt.Sprint(len(want), ""),
		)
	}
}

func TestAnyValueSurvivesEveryFormat(t *testing.T) {
	original := newDish(t, skein.Options{Entities: new(2)})
	rapid.Check(t, func(r *rapid.T) {
		e := original.Movers()[0]
		mass := rapid.OneOf(
			rapid.Float64(),
			rapid.SampledFrom([]float64{math.NaN(), math.Inf(-1), math.Copysign(0, -1)}),
		)
		original.cells.Cell.Set(e, cells.Cell{
			Born:    rapid.Int64().Draw(r, "born"),
			Barcode: rapid.Uint64().Draw(r, "barcode"),
			Age:     rapid.Int8().Draw(r, "age"),
			Mass:    mass.Draw(r, "mass"),
			Levels:  [2]float32{rapid.Float32().Draw(r, "level")},
		})
		awkward := rapid.StringOf(rapid.RuneFrom([]rune("\"', ;=-#%\r\n\t\u00a0\x1aa1")))
		original.cells.Name.Set(e, rapid.OneOf(rapid.String(), awkward).Draw(r, "name"))
		name := rapid.SampledFrom(tableNames).Draw(r, "format")
		loaded, err := tryDish(t, blankWith(original.table(t, name, "all")))
		if err != nil {
			r.Fatal(err)
		}
		if got, want := loaded.values()[0], original.values()[0]; got != want {
			r.Fatalf("%s came back as %s", want, got)
		}
		simtest.Must(t, loaded.Stop())
	})
}

func TestColumnsChooseFieldsAndRows(t *testing.T) {
	d := newDish(t, skein.Options{Entities: new(5)})
	d.World().Despawn(d.Movers()[0])
	d.World().Spawn(d.cells.Name.With("late"))
	simtest.Equal(t, "fields", d.table(t, "", "cell.born", "id", "Cell.Phase", "pet_name", "marked", "mother"),
		"cell.born,id,cell.phase,pet name,marked,mother\n20240132,1,growing,,true,3\n"+
			"20240133,2,in mitosis,two words,false,\n"+
			"20240134,3,resting,\" padded \",false,\n20240135,4,growing,'=1+1,true,1\n")
	simtest.Equal(t, "the rows of the first component", d.table(t, "", "pet name"),
		"pet name\n\"\"\ntwo words\n\" padded \"\n'=1+1\nlate\n")

	for column, want := range map[string]string{
		"cell.size": `there is no field "cell.size"; choose from "cell.born"`,
		"colour":    `there is no component "colour"; choose from all, id, position`,
		"dish":      "is a singleton",
	} {
		simtest.Fails(t, d.WriteTable(new(bytes.Buffer), "", column), want)
	}
	simtest.Fails(t, d.WriteTable(new(bytes.Buffer), "t.xyz", "cell"), "needs positions")
}

func TestTableNeedsOnlySomeFieldsUnderAnyNames(t *testing.T) {
	options := blankWith(
		"Counts of 3 May\n\nday;Mass (g);cell.phase;cell.age;note\n20240131;0,1;2;3,0;a\n1e8;2;growing;-4;b\n",
	)
	options.LoadColumns = []string{"cell.born=day", "cell.mass=mass"}
	d := newDish(t, options)
	simtest.Equal(t, "cells", d.table(t, "", "cell.born", "cell.mass", "cell.phase", "cell.age"),
		"cell.born,cell.mass,cell.phase,cell.age\n20240131,0.1,in mitosis,3\n100000000,2,growing,-4\n")
	simtest.Equal(t, "warnings", strings.Count(d.log.String(), `ignoring extra columns: \"note\""`), 1)
}

func TestEmptyCellsTakeAComponentAwayWithAWarning(t *testing.T) {
	d := newDish(t, skein.Options{Load: strings.NewReader("x,y,dose\n1,1,0.5\n2,2,\n")})
	simtest.Equal(t, "cells", d.table(t, "", "position", "dose"), "x,y,z,dose\n1,1,0,0.5\n2,2,0,\n")
	simtest.Equal(t, "warnings", strings.Count(d.log.String(), "1 rows have no dose"), 1)
}

func TestTablesFromOtherToolsLoad(t *testing.T) {
	for table, want := range map[string]string{
		"Ward 3\npet name,cell.phase\nX,resting\nY,growing\n": "X,resting,,false\nY,growing,,false\n",
		"\"pet name\",\"dose\",\"mother\"\n\"a\",NA,NA\n":     "a,resting,,false\n",
		"marked,mother,x,y,vx,vy\n1,Eve,0,0,0,0\n":            ",resting,,false\n", // which only share the names
	} {
		got := newDish(t, blankWith(table)).table(t, "", "pet name", "cell.phase", "dose", "marked")
		simtest.Equal(t, table, got, "pet name,cell.phase,dose,marked\n"+want)
	}
}

func TestCellThatDoesNotFitItsFieldIsRefused(t *testing.T) {
	for table, want := range map[string]string{
		"cell.age\n300\n":                   "t, line 2, column 1 (cell.age): cell.Age cannot hold 300",
		"cell.born\n1.5\n":                  `"1.5" is not a whole number`,
		"cell.born\n1.000\n":                "may have a thousands separator",
		"cell.born\n9223372036854775808\n":  "does not fit an int64",
		"x,pet name\n1,Zo\xeb\n":            "is not UTF-8",
		"cell.copies\n-1\n":                 "is negative",
		"x,cell.phase\n1,asleep\n":          "choose one of resting, growing, in mitosis",
		"x,marked\n1,perhaps\n":             "neither true nor false",
		"cell.born,cell.mass\n1,\n":         "column 2 (cell.mass): the cell is empty",
		"x,y,vx,vy\n1,1,,\n":                "column 3 (vx): the cell is empty",
		"id,mother\n1,2\n":                  "no row has the id 2",
		"id,mother\n1,1\n1,1\n":             "line 3, column 1 (id): another row has the id 1",
		"x,visited\n1,[0\n":                 "column 2 (visited): its JSON",
		"x,y,vel_x,vel_y\n1,1,2,0\n":        "has no column vx or vy",
		"pos_x,pos_y,vel_x,vel_y\n1,1,2,0":  `and has "pos_x" "pos_y" "vel_x" "vel_y"; say which is which`,
		"x,y,vx,vy,dose,Dose\n1,1,1,1,1,1,": "the header has the column dose twice",
	} {
		_, err := tryDish(t, blankWith(table))
		simtest.Fails(t, err, want)
	}
}

func TestPositionWithNoVelocityIsDumped(t *testing.T) {
	stage := startWith(t, skein.Options{}, func(stage *skein.Stage) {
		stage.World().Spawn(transform.MotionOf(stage.World()).Position.With(vec.Vec3{X: 1}))
	})
	simtest.Equal(t, "dump", dumpOf(t, stage), "x,y,z\n1,0,0\n")
}

func TestOwnDumpServesEveryFormat(t *testing.T) {
	stage := startWith(t, skein.Options{}, func(stage *skein.Stage) {
		stage.OnDump([]string{"x", "y"}, func(row func(values ...float32)) {
			row(1, 2)
			row(3, 0.1)
		})
	})
	for _, name := range tableNames {
		var file bytes.Buffer
		simtest.Must(t, stage.WriteTable(&file, name))
		simtest.Equal(t, name, newDish(t, blankWith(file.String())).table(t, "", "position"), "x,y,z\n1,2,0\n3,0.1,0\n")
	}
}

func TestPopulationIsWhatTheWorldHas(t *testing.T) {
	for _, c := range []struct {
		make func(stage *skein.Stage) int
		want int
	}{
		{make: func(*skein.Stage) int { return 7 }, want: 7},
		{make: func(stage *skein.Stage) int { return stage.Entities() - 1 }, want: 1},
		{make: func(stage *skein.Stage) int { return stage.Entities() + 1 }, want: 2}, // one more, such as a camera
	} {
		stage := startWith(t, skein.Options{}, func(stage *skein.Stage) {
			stage.World().SpawnBatch(c.make(stage), soa.Tag(stage.World(), "thing").Zero())
		})
		simtest.Equal(t, "population", private.Of(stage).ReportedEntities(), c.want)
	}
}
