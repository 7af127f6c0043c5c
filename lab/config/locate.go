package config

import (
	"regexp"
	"slices"
	"strings"
)

// An origin is where the file gives a value. One with no flag is the name of an API.
type origin struct {
	line            int
	flag, api, text string
}

var word = regexp.MustCompile(`[\w-]+`)

// Locate adds a line of the file to an error about the options, if the error names a flag or a value that the file
// gave. So each option is validated in one place, wherever it came from. Both the file and the error may be nil.
func (f *File) Locate(err error) error {
	if f == nil || err == nil {
		return err
	}
	message := err.Error()
	words := word.FindAllString(message, -1)
	var best origin
	for _, o := range f.origins {
		if o.fit(message, words) > best.fit(message, words) {
			best = o
		}
	}
	if best.line == 0 {
		return err
	}
	return f.errorAt(best.line, err)
}

// fit says how much of the origin the message names. It is 0 if the message is about something else.
func (o origin) fit(message string, words []string) (fit int) {
	namesFlag := o.flag != "" && slices.Contains(words, "--"+o.flag)
	// A bare word, such as true, may be in a message by chance.
	isTelling := namesFlag || strings.ContainsAny(o.text, "./:")
	if namesFlag {
		fit += 2
	}
	if isTelling && o.text != "" && strings.Contains(message, o.text) {
		fit += 2
	}
	if isTelling && strings.Contains(message, `"`+o.text+`"`) {
		fit++
	}
	if o.api != "" && slices.Contains(words, o.api) && (fit > 0 || o.flag == "") {
		fit += 3
	}
	return fit
}
