package ui_test

import (
	"fmt"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/ui"
	"github.com/skein/skein/vec"
)

var red, green, blue = gfx.Tint(0xff0000), gfx.Tint(0xff00), gfx.Tint(0xff)

func start(t *testing.T) (*skein.App, *ui.UI) {
	app := skein.New(skein.Config{Workers: 1})
	u := ui.Module.Use(app.Schedule())
	simtest.Must(t, app.Start())
	t.Cleanup(func() { simtest.Must(t, app.Stop()) })
	return app, u
}

func TestBoxesAreAnchoredLayeredAndPaged(t *testing.T) {
	app, u := start(t)
	corner := ui.Box{Anchor: vec.Vec2{X: 1, Y: 1}, Offset: vec.Vec2{X: -100}, Size: vec.Vec2{X: 400, Y: 100}, Color: red, Layer: 1}
	app.World().Spawn(u.Box.With(corner), u.Bar.With(ui.Bar{Share: 0.25, Color: green}))
	app.World().Spawn(u.Box.With(ui.Box{Size: vec.Vec2{X: 9999, Y: 9999}, Color: blue}))
	app.World().Spawn(u.Box.With(ui.Box{Size: vec.Vec2{X: 9999, Y: 9999}, Color: green, Layer: 2, Pages: 2}))
	picture, err := app.Screenshot(200, 72) // a tenth of the size
	simtest.Must(t, err)
	simtest.Equal(t, "along the bottom", fmt.Sprint(picture.At(149, 71), picture.At(159, 62), picture.At(160, 62), picture.At(189, 71), picture.At(190, 71)), fmt.Sprint(blue, green, red, red, blue))
}

func TestNumberLooksLikeTheSameText(t *testing.T) {
	app, u := start(t)
	e := app.World().Spawn(u.Box.With(ui.Box{Size: vec.Vec2{X: 1280, Y: 720}}), u.Text.With(ui.Text{Text: "100%d -42 {}", Size: 200}))
	want, _ := app.Screenshot(160, 90)
	for number, same := range map[int64]bool{-42: true, 7: false} {
		app.World().Add(e, u.Text.With(ui.Text{Text: "100%d {} {}", Size: 200}), u.Number.With(number))
		got, _ := app.Screenshot(160, 90)
		simtest.Equal(t, "alike", simtest.Agreement(got, want, 0) == 1, same)
	}
}

func TestClicksAndKeysPressOnceAndAgainAfterARollback(t *testing.T) {
	app, u := start(t)
	var actions []int32
	u.Pressed.Listen("note", nil, func(_ systems.Context, presses []ui.Pressed) error {
		for _, p := range presses {
			actions = append(actions, p.Action)
		}
		return nil
	})
	for i, b := range []ui.Button{{Action: 1, Key: systems.KeyA}, {Action: 2}, {Action: 3, Key: systems.KeyA, Disabled: true}} {
		app.World().Spawn(u.Box.With(ui.Box{Offset: vec.Vec2{X: float32(100 * i)}, Size: vec.Vec2{X: 200, Y: 100}}), u.Button.With(b))
	}
	var before skein.Snapshot
	app.Save(&before)
	d := app.Schedule().Device()
	for _, x := range []float32{15, 25, 90} { // on the second, which covers the first; on the third; on none
		d.Move(vec.Vec2{X: x, Y: 5})
		d.Press(systems.MouseLeft)
		d.Release(systems.MouseLeft)
		app.Schedule().Sample()
		for range 2 {
			_, err := app.Screenshot(128, 72)
			simtest.Must(t, err)
		}
		simtest.Must(t, app.Step())
	}
	d.Press(systems.KeyA)
	simtest.Must(t, app.Step())
	app.Restore(&before)
	for range 4 {
		simtest.Must(t, app.Rerun())
	}
	simtest.Equal(t, "actions", actions, []int32{2, 1, 2, 1})
}

func Example() {
	schedule := systems.NewSchedule(soa.NewWorld(), systems.Config{})
	u := ui.Module.Use(schedule)
	play := schedule.World().Spawn(
		u.Box.With(ui.Box{Anchor: vec.Vec2{X: 0.5, Y: 0.5}, Size: vec.Vec2{X: 200, Y: 60}}),
		u.Text.With(ui.Text{Text: "Play"}),
		u.Button.With(ui.Button{Action: 7, Key: systems.KeyEnter}),
	)
	u.Pressed.Listen("menu", nil, func(_ systems.Context, presses []ui.Pressed) error {
		for _, press := range presses {
			fmt.Println("action", press.Action)
		}
		return nil
	})
	u.Click(play)
	if err := schedule.Step(nil); err != nil {
		panic(err)
	}
	// Output: action 7
}
