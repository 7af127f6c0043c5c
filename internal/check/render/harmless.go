package render

// Harmless makes a client's text safe for a terminal, for the commands that print tables of their own.
func Harmless(text string) string { return harmless(text) }
