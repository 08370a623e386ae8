package live

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"
)

const (
	// A client that sends or reads nothing for this long is dropped.
	clientTimeout = 30 * time.Second

	// A run that ends with a page open stays up for a while, so that the page hears of it and stops asking.
	// The wait is renewed while the last frames are being sent, but only so many times.
	closingWait  = 250 * time.Millisecond
	closingWaits = 4
)

// Server is the network's side of the page.
type Server struct {
	monitor    *Monitor
	http       *http.Server
	url        string
	onLoopback bool
	openPages  atomic.Int64  // how many requests wait for the end of the run
	stopped    chan struct{} // closed once no more connections are accepted
}

// Serve listens at an address, and serves a monitor's page on other goroutines until [Server.Close].
func Serve(address string, monitor *Monitor) (*Server, error) {
	host, port, err := splitAddress(address)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("cannot serve the live page: %w", err)
	}
	bound := listener.Addr().(*net.TCPAddr)
	host = reachableName(host)
	token := rand.Text()
	page := url.URL{
		Scheme:   "http",
		Host:     net.JoinHostPort(host, strconv.Itoa(bound.Port)),
		Path:     "/",
		RawQuery: "token=" + token,
	}

	s := &Server{monitor: monitor, url: page.String(), onLoopback: bound.IP.IsLoopback(), stopped: make(chan struct{})}
	s.http = &http.Server{
		Handler:           &guard{token: token, host: host, onLoopback: s.onLoopback, next: s.routes(token)},
		ReadHeaderTimeout: clientTimeout,
		IdleTimeout:       clientTimeout,
		ErrorLog:          slog.NewLogLogger(slog.DiscardHandler, slog.LevelError), // clients' faults are not the run's
	}
	go func() {
		defer close(s.stopped)
		_ = s.http.Serve(listener) // If it fails, the page says that the run is out of reach, and the run goes on.
	}()
	return s, nil
}

func (s *Server) routes(token string) http.Handler {
	m := s.monitor
	routes := http.NewServeMux()
	routes.Handle("GET /{$}", indexHandler(token))
	routes.HandleFunc("GET /{file}", serveFile)
	routes.Handle("GET /api/frames", jsonHandler(m.answerFrames))
	routes.Handle("GET /api/timeline", jsonHandler(m.answerTimeline))
	routes.HandleFunc("GET /api/capture", m.serveCapture)
	routes.HandleFunc("GET /api/end", s.serveEnd)
	routes.Handle("POST /api/control", jsonHandler(m.answerControl))
	routes.Handle("GET /api/world", jsonHandler(m.answerWorld))
	routes.Handle("GET /api/schedule", jsonHandler(m.answerSchedule))
	routes.Handle("GET /api/names", jsonHandler(m.answerNames))
	routes.Handle("GET /api/search", jsonHandler(m.answerSearch))
	routes.Handle("GET /api/entity", jsonHandler(m.answerEntity))
	routes.Handle("GET /api/map", jsonHandler(m.answerMap))
	return routes
}

// serveEnd holds one request of each open page until the run ends.
func (s *Server) serveEnd(w http.ResponseWriter, r *http.Request) {
	s.openPages.Add(1)
	defer s.openPages.Add(-1)
	jsonHandler(s.monitor.answerEnd)(w, r)
}

// URL returns the page's address, with its token.
func (s *Server) URL() string { return s.url }

// OnLoopback reports whether only this machine can connect.
func (s *Server) OnLoopback() bool { return s.onLoopback }

// Close tells open pages that the run has ended, and drops all connections. It belongs to the App's goroutine.
func (s *Server) Close() error {
	watched := s.openPages.Load() > 0
	s.monitor.end()
	for waits := 0; watched && waits < closingWaits; waits++ {
		time.Sleep(closingWait)
		watched = s.openPages.Load() > 0
	}
	err := s.http.Close()
	<-s.stopped
	return err
}
