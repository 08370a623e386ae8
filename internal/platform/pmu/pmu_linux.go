package pmu

import (
	"encoding/binary"
	"errors"
	"runtime"
	"sync"

	"golang.org/x/sys/unix"
)

// events are what to count: the instructions, and then the misses.
var events = [2]unix.PerfEventAttr{
	{Type: unix.PERF_TYPE_HARDWARE, Config: unix.PERF_COUNT_HW_INSTRUCTIONS},
	{Type: unix.PERF_TYPE_HARDWARE, Config: unix.PERF_COUNT_HW_CACHE_MISSES},
}

// UseStandIns counts page faults as both, so that tests can run where there are no counters.
// It must come before any reading.
func UseStandIns() {
	events = [2]unix.PerfEventAttr{
		{Type: unix.PERF_TYPE_SOFTWARE, Config: unix.PERF_COUNT_SW_PAGE_FAULTS_MIN},
		{Type: unix.PERF_TYPE_SOFTWARE, Config: unix.PERF_COUNT_SW_PAGE_FAULTS},
	}
}

// A group is the descriptors of a thread's events. Reading the first gives all.
type group [len(events)]int

// groups holds one for each thread that has read, or nil if it could not be opened. Go seldom ends a thread, so they
// stay open.
var groups struct {
	sync.RWMutex
	byThread map[int]*group
}

func open() (*group, error) {
	g := &group{-1, -1}
	for i, attributes := range events {
		attributes.Size = uint32(binary.Size(attributes))
		attributes.Bits = unix.PerfBitDisabled | unix.PerfBitExcludeKernel | unix.PerfBitExcludeHv
		attributes.Read_format = unix.PERF_FORMAT_GROUP
		const thisThread, anyCore = 0, -1
		descriptor, err := unix.PerfEventOpen(&attributes, thisThread, anyCore, g[0], unix.PERF_FLAG_FD_CLOEXEC)
		if err != nil {
			g.close()
			return nil, err
		}
		g[i] = descriptor
	}
	// They start together.
	if err := unix.IoctlSetInt(g[0], unix.PERF_EVENT_IOC_ENABLE, unix.PERF_IOC_FLAG_GROUP); err != nil {
		g.close()
		return nil, err
	}
	return g, nil
}

func (g *group) close() {
	for _, descriptor := range g {
		if descriptor >= 0 {
			_ = unix.Close(descriptor) // nothing was written
		}
	}
}

func check() error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	g, err := open()
	switch {
	case err == nil:
		g.close()
		return nil
	case errors.Is(err, unix.EACCES) || errors.Is(err, unix.EPERM):
		return errors.New("this process may not read them; see perf_event_paranoid")
	}
	return errors.New("this machine offers none")
}

func groupOf(thread int) *group {
	groups.RLock()
	g, tried := groups.byThread[thread]
	groups.RUnlock()
	if tried {
		return g
	}
	g, _ = open() // without one, the thread's work goes uncounted
	groups.Lock()
	defer groups.Unlock()
	if groups.byThread == nil {
		groups.byThread = map[int]*group{}
	}
	groups.byThread[thread] = g
	return g
}

func read() Reading {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	thread := unix.Gettid()
	g := groupOf(thread)
	if g == nil {
		return Reading{}
	}
	var words [8 * (1 + len(events))]byte // their number, and then each count
	if n, _ := unix.Read(g[0], words[:]); n != len(words) {
		return Reading{}
	}
	return Reading{
		Thread:       thread,
		Instructions: int64(binary.NativeEndian.Uint64(words[8:])),
		CacheMisses:  int64(binary.NativeEndian.Uint64(words[16:])),
	}
}
