package live

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// A guard lets through only the requests of the page itself. Loopback alone would not do: other users of the machine
// can connect to it, and so can any site that is open in the browser.
type guard struct {
	token      string
	host       string // as in the page's URL
	onLoopback bool
	next       http.Handler
}

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("Referrer-Policy", "same-origin") // the URL holds the token
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")

	switch {
	case !g.knowsHost(r.Host):
		http.Error(w, "The live page is not served under this host name.", http.StatusForbidden)
	case !isSameOrigin(r):
		http.Error(w, "The live page answers no other site.", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(g.token)) != 1:
		http.Error(w, "The token is missing or wrong. Open the whole URL that the run printed.", http.StatusForbidden)
	default:
		g.next.ServeHTTP(w, r)
	}
}

// knowsHost stops DNS rebinding, in which a site points a name of its own at this server. That needs a name, so
// numeric addresses are safe. Any port will do, since a tunnel may have changed it.
func (g *guard) knowsHost(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || !g.onLoopback
	}
	return strings.EqualFold(host, "localhost") || strings.EqualFold(host, g.host)
}

// isSameOrigin accepts a request with no Origin, which comes from a link or from a program that is not a browser.
func isSameOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	return origin == "" || strings.EqualFold(origin, "http://"+r.Host)
}
