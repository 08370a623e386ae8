// Package cells is a scenario for tests, as a user would write one, with a component of every kind and storage.
package cells

import (
	"errors"
	"math"
	"slices"

	"github.com/skein/skein"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// Phase is an enumeration.
type Phase uint8

// EnumNames returns the names of the phases.
func (Phase) EnumNames() []string { return []string{"resting", "growing", "in mitosis"} }

// Cell has a field of each scalar type.
type Cell struct {
	Born    int64
	Barcode uint64
	Age     int8
	Copies  uint16
	Mass    float64
	Healthy bool
	Phase   Phase
	Levels  [2]float32
}

// Params are the settings.
type Params struct {
	Growth float64 // is read by a system
	Drag   float32 // is kept in a singleton
	Food   int     // is the start of a singleton that the run changes
	Spread float32 // shapes the entities
	FailAt int     // the step in which a system fails, unless it is 0
	Blank  bool    // leaves every value at zero, for a table to fill
}

// Dish is the singleton.
type Dish struct {
	Drag float32
	Food int
}

// Names are awkward for some format or spreadsheet.
var Names = []string{
	"plain", "", "two words", " padded ", "=1+1", "'=1+1", "-5", "007", "a,b;c", `say "hi"`, "line\r\nbreak", "#1",
	"100%", "NA", "%41", "nan", "größe 細胞", "'", "\t",
}

// World is the scenario's components.
type World struct {
	transform.Motion
	Cell    soa.Component[Cell, []Cell]
	Name    soa.Component[string, []string]
	Dose    soa.Component[float32, struct{}]
	Marked  soa.Component[struct{}, struct{}]
	Mother  soa.Component[soa.Entity, []soa.Entity]
	Visited soa.Component[[]soa.Entity, soa.Lists[soa.Entity]]
	Dish    soa.Singleton[Dish]
}

// Scenario returns the scenario. Each set-up passes its components to ready, unless that is nil.
func Scenario(ready func(stage *skein.Stage, w *World)) *skein.Scenario {
	return skein.Define(skein.Recipe[Params]{
		Name: "cells", Entities: 20, Dt: 0.1, Params: Params{Growth: 1, Food: 1000, Spread: 5},
		Setup: func(stage *skein.Stage, p *Params) error {
			w := register(stage, p)
			w.populate(stage, p)
			w.addSystems(stage, p)
			if ready != nil {
				ready(stage, w)
			}
			return nil
		},
	})
}

func register(stage *skein.Stage, p *Params) *World {
	w := stage.World()
	return &World{
		Motion:  transform.Moving.Use(stage.Schedule()),
		Cell:    soa.Whole[Cell](w, "cell"),
		Name:    soa.Whole[string](w, "pet name"),
		Dose:    soa.Sparse[float32](w, "dose"),
		Marked:  soa.Tag(w, "marked"),
		Mother:  soa.Whole[soa.Entity](w, "mother"),
		Visited: soa.List[soa.Entity](w, "visited"),
		Dish:    soa.NewSingleton(w, "dish", Dish{Drag: p.Drag, Food: p.Food}),
	}
}

func (w *World) populate(stage *skein.Stage, p *Params) {
	entities := stage.World().SpawnBatch(stage.Entities(),
		w.Position.Zero(), w.Velocity.Zero(), w.Cell.Zero(), w.Name.Zero(), w.Mother.Zero(), w.Visited.Zero())
	entities = slices.Clone(entities) // as adding a component moves rows
	if p.Blank {
		return
	}
	for i, e := range entities {
		r := vec.NewRand(stage.Schedule().Seed(), 0, uint64(i), 0)
		w.Position.Set(e, vec.Vec3{X: r.Range(0, p.Spread), Y: r.Range(0, p.Spread), Z: r.Range(0, p.Spread)})
		w.Velocity.Set(e, r.UnitVec3())
		w.Cell.Set(e, Cell{
			Born: 20240131 + int64(i), Barcode: math.MaxUint64 - uint64(i), Age: int8(-i), Copies: uint16(65535 - i),
			Mass: 1 / float64(i+3), Healthy: i%2 == 0, Phase: Phase(i % 3), Levels: [2]float32{r.Float32(), 1e-30},
		})
		w.Name.Set(e, Names[i%len(Names)])
		if i%3 == 1 {
			w.Dose.Add(e, r.Float32())
			stage.World().Add(e, w.Marked.Zero())
			w.Mother.Set(e, entities[(i+2)%len(entities)])
			w.Visited.Set(e, []soa.Entity{entities[0], {}, e})
		}
	}
}

func (w *World) addSystems(stage *skein.Stage, p *Params) {
	transform.Confine(stage.Schedule(), "walls", new(soa.Query), transform.Box{Size: vec.Vec3{X: 8, Y: 9, Z: 10}})
	var q soa.Query
	cells, velocities := soa.Write(&q, w.Cell), soa.Write(&q, w.Velocity)
	dish := soa.WriteSingleton(q.Access(), w.Dish)
	var mass float64 // of the last step, and so in no snapshot
	stage.Schedule().Run("grow", q.Access(), func(ctx systems.Context) error {
		if p.FailAt > 0 && ctx.Step() == uint64(p.FailAt) {
			return errors.New("the dish has cracked")
		}
		d := dish.Get()
		dish.Set(Dish{Drag: d.Drag, Food: d.Food - 1})
		mass = 0
		for c := range q.Chunks() {
			for i, e := range c.Entities() {
				r := ctx.Rand(e, 0)
				cells.In(c)[i].Mass += float64(p.Growth * float64(r.Float32()*ctx.Dt()))
				mass += cells.In(c)[i].Mass
				velocities.In(c).Set(i, velocities.In(c).At(i).Scale(1-d.Drag))
			}
		}
		return nil
	})
	stage.AddMetric("mass", func() float64 { return mass })
	stage.AddMetric("drag", func() float64 { return float64(w.Dish.Get().Drag) })
}
