package live

import (
	"crypto/rand"
	"embed"
	"net/http"
	"path"
	"strings"

	"github.com/skein/skein/internal/display/charts"
)

//go:embed web
var web embed.FS

// indexHandler serves the page, in which the links to its other files get the token.
func indexHandler(token string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		index, _ := web.ReadFile("web/index.html") // It is embedded.
		nonce := rand.Text()                       // allows the import map, which has to be inline
		w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'self' 'nonce-"+nonce+"'; "+
			"style-src 'self'; connect-src 'self'; img-src data:; "+
			"base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
		page := strings.NewReplacer("{{token}}", token, "{{nonce}}", nonce).Replace(string(index))
		reply(w, "text/html; charset=utf-8", []byte(page))
	}
}

// serveFile serves a script or a style sheet.
func serveFile(w http.ResponseWriter, r *http.Request) {
	const (
		script = "text/javascript; charset=utf-8"
		style  = "text/css; charset=utf-8"
	)
	name := r.PathValue("file")
	own, err := web.ReadFile("web/" + name)
	switch {
	case name == "charts.js":
		reply(w, script, []byte(charts.Script))
	case name == "charts.css":
		reply(w, style, []byte(charts.Style))
	case err == nil && path.Ext(name) == ".js":
		reply(w, script, own)
	case err == nil && path.Ext(name) == ".css":
		reply(w, style, own)
	default:
		http.NotFound(w, r)
	}
}
