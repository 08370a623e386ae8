package systems

import (
	"reflect"
	"runtime"
	"strings"
	"sync"

	"github.com/skein/skein/profiler"
)

// Zone returns the profiler's zone for a part of the running system, and makes it if need be. Reports show it inside
// that system. Put its Begin and End, with [Context.Lane], round the part. It is nil, which records nothing, if the
// system is not profiled.
//
// It takes a lock, so ask for it once in each run of the system, and not in each of its jobs.
func (c Context) Zone(name string) *profiler.Zone { return c.task.part(name, false) }

// FineZone is like [Context.Zone], for work that comes in thousands of pieces a frame. Only some calls are timed, and
// none is shown on a timeline. See Fine in [profiler.ZoneInfo].
func (c Context) FineZone(name string) *profiler.Zone { return c.task.part(name, true) }

// parts are the zones inside a task.
type parts struct {
	sync.Mutex
	zones map[profiler.ZoneInfo]*profiler.Zone
}

func (t *task) part(name string, fine bool) *profiler.Zone {
	if t.zone == nil {
		return nil
	}
	info := profiler.ZoneInfo{Name: name, Kind: profiler.Part, Group: t.name, Fine: fine}
	t.parts.Lock()
	defer t.parts.Unlock()
	if t.parts.zones[info] == nil {
		t.parts.zones[info] = t.schedule.config.Profiler.NewZone(info)
	}
	return t.parts.zones[info]
}

// isEngines reports whether a function comes from this package or one below it. Reports give no advice on those.
func isEngines(function reflect.Value) bool {
	here := reflect.TypeFor[Context]().PkgPath()
	name := runtime.FuncForPC(function.Pointer()).Name()
	return strings.HasPrefix(name, here+".") || strings.HasPrefix(name, here+"/") && !strings.Contains(name, "_test.")
}
