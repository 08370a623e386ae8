package live_test

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/systems"
)

func TestAddressWithNoHostIsLoopbackAndTokensDiffer(t *testing.T) {
	tokens := map[string]bool{}
	for _, address := range []string{"0", ":0", "127.0.0.1:0"} {
		url, err := start(t, herd(), 1).ServeLive(address)
		simtest.Must(t, err)
		base, token, _ := strings.Cut(url, "/?token=")
		if !strings.HasPrefix(base, "http://127.0.0.1:") || len(token) < 26 || tokens[token] {
			t.Errorf("%q is served at %s", address, url)
		}
		tokens[token] = true
	}
}

func TestBadOrTakenAddressIsAnInputError(t *testing.T) {
	taken := serve(t, start(t, herd(), 1).App).url.Host
	stage := start(t, herd(), 1)
	for address, want := range map[string]string{
		"":          "is no address",
		"localhost": "is no address",
		"65536":     "is no address",
		":-1":       "is no address",
		"a:b:0":     "is no address",
		taken:       "cannot serve",
	} {
		_, err := stage.ServeLive(address)
		simtest.Fails(t, err, want)
		if _, ok := errors.AsType[*skein.InputError](err); !ok {
			t.Errorf("%q gives a %T", address, err)
		}
	}
	serve(t, stage.App)
	simtest.Panics(t, "call it once", func() { _, _ = stage.ServeLive("0") })
}

// All these requests go to the test's own server, whatever their headers say.
func TestEveryRequestNeedsTheTokenTheHostAndTheOrigin(t *testing.T) {
	p := watch(t, herd(), 1)
	origin := func(name string) func(*http.Request) {
		return func(r *http.Request) { r.Header.Set("Origin", name) }
	}
	cases := []struct {
		name   string
		change func(r *http.Request)
		want   int
	}{
		{"as it is", func(*http.Request) {}, http.StatusOK},
		{"its own origin", origin("http://" + p.url.Host), http.StatusOK},
		{"through a tunnel", func(r *http.Request) { r.Host = "localhost:1" }, http.StatusOK},
		{"no token", func(r *http.Request) { r.URL.RawQuery = "action=pause" }, http.StatusForbidden},
		{"a wrong token", func(r *http.Request) { r.URL.RawQuery = "token=X&action=pause" }, http.StatusForbidden},
		{"another name", func(r *http.Request) { r.Host = "site.example:" + p.url.Port() }, http.StatusForbidden},
		{"a longer name", func(r *http.Request) { r.Host = "localhost.example" }, http.StatusForbidden},
		{"another origin", origin("http://site.example"), http.StatusForbidden},
		{"another port's origin", origin("http://127.0.0.1:1"), http.StatusForbidden},
		{"an opaque origin", origin("null"), http.StatusForbidden},
	}
	paths := []string{"", "main.js", "charts.css", "api/frames", "api/capture", "api/control?action=resume"}
	for _, path := range paths {
		for _, c := range cases {
			r := p.request(path)
			c.change(r)
			status, _ := send(r)
			simtest.Equal(t, "/"+path+", "+c.name, status, c.want)
		}
	}
	simtest.Equal(t, "paused", ask[frames](p, "api/frames").Status.Paused, false)
}

func TestBadRequestsAreRefusedAndTheRunGoesOn(t *testing.T) {
	p := watch(t, herd(), 1)
	for path, want := range map[string]int{
		"api/control?action=despawn":         http.StatusBadRequest,
		"api/control?action=scale&value=NaN": http.StatusBadRequest,
		"api/control?action=scale&value=0":   http.StatusBadRequest,
		"api/control?action=scale&value=1e7": http.StatusBadRequest,
		"api/frames?from=-1":                 http.StatusBadRequest,
		"api/entity?id=x":                    http.StatusBadRequest,
		"api/map?color=nothing":              http.StatusBadRequest,
		"api/entity?id=9&slot=999999999999":  http.StatusOK,
		"api/search?from=999999999999":       http.StatusOK,
		"api/search?id=18446744073709551615": http.StatusOK,
		"index.html":                         http.StatusNotFound,
	} {
		status, _ := send(p.request(path))
		simtest.Equal(t, path, status, want)
	}

	link := p.request("api/control?action=pause")
	link.Method = http.MethodGet
	code, _ := send(link)
	simtest.Equal(t, "a link to a control", code, http.StatusMethodNotAllowed)
	state := ask[frames](p, "api/frames").Status
	simtest.Equal(t, "paused and scale", fmt.Sprint(state.Paused, state.Scale), "false 1")
}

func TestStalledAndVanishedClientsHoldUpNeitherFramesNorStop(t *testing.T) {
	stage := start(t, herd(), 20_000)
	p := serve(t, stage.App)
	wait, _ := runInBackground(t, stage.App, skein.Loop{})
	connect := func(text string) net.Conn {
		connection, err := net.Dial("tcp", p.url.Host)
		simtest.Must(t, err)
		t.Cleanup(func() { connection.Close() })
		_, err = connection.Write([]byte(text))
		simtest.Must(t, err)
		return connection
	}
	get := "GET /api/map?color=x&" + p.url.RawQuery + " HTTP/1.1\r\nHost: " + p.url.Host + "\r\n\r\n"

	// The first asks for far more than the sockets' buffers hold, and never reads.
	const requests = 40
	connect(strings.Repeat(get, requests))
	connect(get[:20])
	connect(get).Close()

	// The stalled client gets a turn whenever this one does, until its buffers are full.
	p.control("pause")
	for range requests {
		ask[sample](p, "api/map")
	}
	before := p.control("resume").Step
	for ask[frames](p, "api/frames").Status.Step < before+100 {
		continue
	}
	stage.Quit()
	simtest.Must(t, wait())
	simtest.Must(t, stage.Stop())
}

func TestOpenPageHearsHowTheRunEnded(t *testing.T) {
	stage := start(t, herd(), 1)
	stage.Schedule().Run("fail", nil, func(ctx systems.Context) error {
		if ctx.Step() == 30 {
			return errors.New("out of grass")
		}
		return nil
	})
	p := serve(t, stage.App)
	wait, _ := runInBackground(t, stage.App, skein.Loop{Realtime: true})
	last := ask[frames](p, "api/end")
	simtest.Fails(t, wait(), "out of grass")
	simtest.Fails(t, errors.New(last.Status.Failure), "out of grass")
	simtest.Equal(t, "step", last.Status.Step, 30)
	if len(last.Frames) == 0 || len(last.Frames[0].Slices) == 0 {
		t.Error("the last frames lack their timelines")
	}
}
