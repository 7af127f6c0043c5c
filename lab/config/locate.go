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
	// isAddedTo says that the command line adds values to this one, and so may be to blame.
	isAddedTo bool
}

// Locate adds a line of the file to an error about the options, if the error names a flag or a value that the file
// gave. So each option is validated in one place, wherever it came from. Both the file and the error may be nil.
func (f *File) Locate(err error) error {
	if f == nil || err == nil {
		return err
	}
	var best origin
	bestFit := 0
	for _, o := range f.origins {
		fit := o.fit(err.Error())
		if fit > bestFit {
			best = o
			bestFit = fit
		}
	}
	if best.line == 0 {
		return err
	}
	return f.errorAt(best.line, err)
}

// fit says how much of the origin the message names. It is 0 if the message is about something else.
func (o origin) fit(message string) (fit int) {
	namesFlag := o.flag != "" && mentions(message, "--"+o.flag)
	// A bare word, such as true, may be in a message by chance.
	namesValue := (namesFlag || strings.ContainsAny(o.text, "./:")) && mentions(message, o.text)
	if namesValue {
		fit += 3
	}
	if namesValue && strings.Contains(message, `"`+o.text+`"`) { // and not only offered in its place
		fit++
	}
	if namesFlag && (namesValue || !o.isAddedTo) {
		fit += 2
	}
	if o.api != "" && mentions(message, "apis."+o.api) && (fit > 0 || o.flag == "") {
		fit += 4
	}
	return fit
}

// mentions reports whether the text is in the message, and not only as a part of a longer word.
func mentions(message, text string) bool {
	if text == "" || !strings.Contains(message, text) {
		return false
	}
	isFound, _ := regexp.MatchString(`(^|[^\w-])`+regexp.QuoteMeta(text)+`($|[^\w-])`, message) // on an error it is false
	return isFound
}

// overrule notes that the command line replaces a key's value, or adds to it.
func (f *File) overrule(api, flag string, isAddition bool) {
	isMeant := func(o origin) bool { return o.api == api && o.flag == flag }
	if !isAddition {
		f.origins = slices.DeleteFunc(f.origins, isMeant)
	}
	for i, o := range f.origins {
		if isMeant(o) {
			f.origins[i].isAddedTo = true
		}
	}
}
