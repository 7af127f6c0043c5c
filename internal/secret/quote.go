package secret

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// This file learns the secrets of a command, and writes the command for a shell without them.

// A Variable stands for a secret in a quoted command.
type Variable struct{ Name, Value string }

// NoteVariable learns the secrets in NAME=VALUE. Note variables first, so that their secrets keep their names.
func (m *Masker) NoteVariable(variable string) {
	name, value, spans := findInVariable(variable)
	if len(spans) > 0 {
		m.noteSpans(value, spans)
		m.Note(value)
		m.variableFor(name, value)
	}
}

// NoteCommand learns the secrets in a command's arguments.
func (m *Masker) NoteCommand(arguments []string) {
	for i, spans := range findInArguments(arguments) {
		m.noteSpans(arguments[i], spans)
	}
}

// NoteShell learns the secrets in a line for a shell.
func (m *Masker) NoteShell(line string) { m.noteSpans(line, findInLine(line)) }

func (m *Masker) noteSpans(text string, spans []span) {
	for _, s := range spans {
		value := s.of(text)
		switch {
		case strings.EqualFold(s.name, "cookie"):
			m.NoteHeader("Cookie: " + value)
		case strings.HasSuffix(text[:s.start], "Basic "):
			m.NoteHeader("Authorization: Basic " + value)
		}
		if !s.inPlace || looksRandom(value) {
			m.Note(value, value[len(Scheme(value)):])
		}
	}
}

// Quote makes a text, such as a flag's value or a line for a shell, one word for a shell. The word has "$NAME" in
// place of each secret, so it gives the text again once the variables are set.
func (m *Masker) Quote(text string) string { return m.quote(text, findInLine(text)) }

// QuoteCommand is [Masker.Quote] for a command, where a flag may say that the next argument is a secret.
func (m *Masker) QuoteCommand(arguments []string) string {
	words := make([]string, len(arguments))
	for i, spans := range findInArguments(arguments) {
		words[i] = m.quote(arguments[i], spans)
	}
	return strings.Join(words, " ")
}

// QuoteVariable is [Masker.Quote] for NAME=VALUE. If the value holds a secret, that gives NAME="$NAME".
func (m *Masker) QuoteVariable(variable string) string {
	name, value, spans := findInVariable(variable)
	if len(spans) == 0 && len(find(value, m.Known())) == 0 {
		return shellescape.Quote(variable)
	}
	return shellescape.Quote(name+"=") + expansion(m.variableFor(name, value))
}

// QuoteHeader is [Masker.Quote] for a line such as "X-User: x", whose value is a secret. The variable is named after
// the header, with a prefix.
func (m *Masker) QuoteHeader(prefix, line string) string {
	name, value, _ := strings.Cut(line, ":")
	return shellescape.Quote(name+": ") + expansion(m.variableFor(prefix+strings.ToUpper(name), strings.TrimSpace(value)))
}

// VariablesIn returns the variables that must be set for a line of quoted words to work.
func (m *Masker) VariablesIn(quoted string) []Variable {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return slices.DeleteFunc(slices.Clone(m.variables), func(v Variable) bool { return !strings.Contains(quoted, expansion(v.Name)) })
}

func (m *Masker) quote(text string, spans []span) string {
	var word strings.Builder
	done := 0
	for _, s := range merged(append(spans, find(text, m.Known())...)) {
		s = withinExpansion(text, s)
		if s.start > done {
			word.WriteString(shellescape.Quote(text[done:s.start]))
		}
		name := strings.ToUpper(wordsOf(cmp.Or(s.name, "secret")))
		word.WriteString(expansion(m.variableFor(name, s.of(text))))
		done = s.end
	}
	if done == 0 || done < len(text) {
		word.WriteString(shellescape.Quote(text[done:]))
	}
	return word.String()
}

func expansion(name string) string { return `"$` + name + `"` }

var notInShellName = pattern(`^\d|\W`)

// variableFor returns the name of the variable that has the value. A new one gets the wanted name, if that is free.
func (m *Masker) variableFor(wanted, value string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	taken := map[string]bool{"PWD": true} // a shell sets it
	for _, v := range m.variables {
		if v.Value == value {
			return v.Name
		}
		taken[v.Name] = true
	}
	wanted = notInShellName.ReplaceAllString(wanted, "_")
	name := wanted
	for n := 2; taken[name]; n++ {
		name = wanted + "_" + strconv.Itoa(n)
	}
	m.variables = append(m.variables, Variable{name, value})
	return name
}
