// Package theme has the look that the console, the spec browser and the HTML report share.
package theme

import _ "embed" // for the style sheet

//go:embed theme.css
var css string

// CSS returns the style sheet that every page starts with.
func CSS() string { return css }
