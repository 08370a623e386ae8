package main

import (
	"math"
	"testing"

	"github.com/skein/skein/internal/dev/stagetest"
)

func TestTheColumnCollapsesAndSettles(t *testing.T) {
	const across = 24
	unit := int(math.Round(60 * across * spacing / fallSpeed)) // the steps in √(height / gravity)
	stage := stagetest.Start(t, scenario, across*across)

	// Ritter's front, for shallow water without friction, goes two heights in each unit of time.
	// Real ones go about 1.2.
	early := stage.After(2 * unit)
	if speed := (early["front"] - 1) / 2; !(speed > 1 && speed < 2) {
		t.Errorf("the front goes at %.2f", speed)
	}
	if early["densest"] > 1.1 {
		t.Errorf("the water is squeezed to %.2f times its density", early["densest"])
	}
	if testing.Short() {
		return
	}
	// The tank is four times as wide as the column, so the water ends a quarter as deep. That holds to within a layer
	// of drops, since those at the floor and the surface have fewer neighbours and so pack more closely.
	late := stage.After(40 * unit)
	if depth := 2 * late["mean-height"]; !(math.Abs(depth-0.25) < 1.0/across) || late["front"] > 4 {
		t.Errorf("the water ends %.3f deep, and reaches to %.3f", depth, late["front"])
	}
}
