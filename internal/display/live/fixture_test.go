package live_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// markup is in every kind of name that the herd has.
const markup = "</script><b>"

type mood uint8

func (mood) EnumNames() []string { return []string{"calm", markup} }

type vitals struct {
	Mood   mood
	Tag    uint64
	Friend soa.Entity
	Secret int `soa:"hidden"`
}

// herd has entities on the x axis, each at its id, which drift along y. After them comes a leader, off to one side,
// which has a name and every other kind of component.
func herd() *skein.Scenario {
	setUp := func(stage *skein.Stage, _ *struct{}) error {
		world, schedule := stage.World(), stage.Schedule()
		motion := transform.Moving.Use(schedule)
		name := soa.Whole[string](world, "name")
		state := soa.Whole[vitals](world, markup)
		route := soa.List[int32](world, "route")
		marked := soa.Sparse[float32](world, "marked")

		var last soa.Entity
		for i := range stage.Entities() {
			last = world.Spawn(motion.Position.With(vec.Vec3{X: float32(i)}), motion.Velocity.With(vec.Vec3{Y: 1e-3}))
		}
		marked.Add(last, 1)
		world.Spawn(
			motion.Position.With(vec.Vec3{X: float32(stage.Entities()-1) / 2, Y: 20}),
			name.With("Leader "+markup),
			state.With(vitals{Mood: 1, Tag: 1<<63 + 1, Friend: last, Secret: 7}),
			route.With(make([]int32, 1000)),
			marked.With(2))

		calls := systems.NewEvent[int32](schedule, "call"+markup)
		access := world.NewAccess()
		publisher := calls.Publisher(access)
		schedule.Run("shout"+markup, access, func(systems.Context) error {
			publisher.Publish(1)
			return nil
		}).After(transform.Move)
		calls.Listen("hear"+markup, nil, func(systems.Context, []int32) error { return nil })
		return nil
	}
	return skein.Define(skein.Recipe[struct{}]{Name: "herd" + markup, Setup: setUp})
}

func start(t testing.TB, scenario *skein.Scenario, entities int) *skein.Stage {
	t.Helper()
	stage, err := scenario.Start(skein.New(skein.Config{Workers: 2}), skein.Options{Entities: &entities})
	simtest.Must(t, err)
	t.Cleanup(func() { simtest.Must(t, stage.Stop()) })
	return stage
}

// A page makes the requests that a browser would.
type page struct {
	t   testing.TB
	url *url.URL
}

func serve(t testing.TB, app *skein.App) page {
	t.Helper()
	address, err := app.ServeLive("0")
	simtest.Must(t, err)
	parsed, err := url.Parse(address)
	simtest.Must(t, err)
	return page{t: t, url: parsed}
}

// runInBackground runs a loop until it ends or the test does. The App belongs to it until wait has returned.
func runInBackground(t testing.TB, app *skein.App, loop skein.Loop) (wait func() error, cancel func()) {
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	var err error
	go func() {
		defer close(done)
		err = app.Run(ctx, loop)
	}()
	wait = func() error {
		<-done
		return err
	}
	t.Cleanup(func() { _ = wait() }) // The test's context has ended by then.
	return wait, cancel
}

// watch runs a scenario in real time, with its page.
func watch(t *testing.T, scenario *skein.Scenario, entities int) page {
	stage := start(t, scenario, entities)
	p := serve(t, stage.App)
	runInBackground(t, stage.App, skein.Loop{Realtime: true})
	return p
}

// request returns one for a path, which may have parameters, with the token added.
func (p page) request(path string) *http.Request {
	method := http.MethodGet
	if strings.HasPrefix(path, "api/control") {
		method = http.MethodPost
	}
	path, parameters, _ := strings.Cut(path, "?")
	address := "http://" + p.url.Host + "/" + path + "?" + p.url.RawQuery + "&" + parameters
	r, err := http.NewRequestWithContext(p.t.Context(), method, address, nil)
	simtest.Must(p.t, err)
	return r
}

// send returns the status 0 if there is no answer.
func send(r *http.Request) (status int, body string) {
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return 0, err.Error()
	}
	return response.StatusCode, string(data)
}

func ask[T any](p page, path string) (answer T) {
	p.t.Helper()
	status, body := send(p.request(path))
	if status != http.StatusOK {
		p.t.Fatalf("%s: status %d: %s", path, status, body)
	}
	simtest.Must(p.t, json.Unmarshal([]byte(body), &answer))
	return answer
}

type status struct {
	Step    int
	Paused  bool
	Scale   float64
	Failure string
}

func (p page) control(action string) status {
	p.t.Helper()
	return ask[status](p, "api/control?action="+action)
}
