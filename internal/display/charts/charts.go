// Package charts holds the script and the style sheet that the HTML report and the live page share.
package charts

import _ "embed" // for go:embed

// Script is a JavaScript module that draws frames, systems and timelines. A page may import it, or put it in front
// of its own script.
//
//go:embed charts.js
var Script string

// Style has the colours, light and dark, and the look of cards, charts and tables.
//
//go:embed charts.css
var Style string
