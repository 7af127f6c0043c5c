package secret

import (
	"regexp"
	"slices"
	"strings"
)

// This file finds the secrets in a command's arguments, in a line for a shell, and in a variable.

// An option is a flag whose name does not say that it takes a secret.
type option struct {
	// program matches one of the words before the flag. If it is nil, any program has the option.
	program *regexp.Regexp
	// flag matches the flag and its value, with a space between them if they are two words. Its group is the secret.
	flag *regexp.Regexp
}

var options = []option{
	{flag: pattern(`(?s)^(?:-[a-zA-Z]*u ?|--(?:proxy-)?user[ =])["']?(?:[^:\s]*[^:\s\d][^:\s]*:([^/].*?)|([^:\s]+):)["']?$`)},
	{program: pattern(`(?:^|/)(?:mysql|mariadb)[\w-]*$`), flag: pattern(`(?s)^-p(\S.*)`)},
	{program: pattern(`(?:^|/)(?:sshpass|mongo\w*|login)$`), flag: pattern(`(?s)^-p ?(.+)`)},
	{program: pattern(`(?:^|/)(?:redis-cli|valkey-cli|https?)$`), flag: pattern(`(?s)^-a (.+)`)},
	{program: pattern(`(?:^|/)sqlcmd$`), flag: pattern(`(?s)^-P ?(.+)`)},
	{program: pattern(`(?:^|/)curl$`), flag: pattern(`(?s)^-b (.*=.*)`)},
}

var (
	flagAlone  = pattern(`^--?[\w.-]+$`)
	assignment = pattern(`^(?:--?[\w-]+=)??(?:-D|-e|--?)?([\w.-]+)=`)
	// nextPair matches where a form or a list of settings goes on.
	nextPair = pattern(`[&; ]\w+=`)
	// takesLine matches the flag before a line for a shell, as in sh -ec.
	takesLine = pattern(`^-[a-z]*c$`)
	shellWord = pattern(`(?s)(?:[^\s'"\\;|&()<>]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+|[;|&\n]`)
	// notSecret matches a switch's value, a file, and a text with one of our placeholders.
	notSecret = pattern(`^(?i:|0|1|true|false|yes|no|none)$|^[\w./~-]+\.(?:pem|key|json|txt)$|\{(?:url|token|project|api)\}`)
)

// findInArguments returns the secrets of each argument.
func findInArguments(arguments []string) [][]span {
	all := make([][]span, len(arguments))
	for i, word := range arguments {
		previous := ""
		if i > 0 {
			previous = arguments[i-1]
		}
		if takesLine.MatchString(previous) && strings.ContainsAny(word, " \n") {
			all[i] = findInLine(word)
			continue
		}
		all[i] = slices.Concat(findAfterFlag(previous, word), findAssigned(word), findInOptions(arguments[:i], word))
		all[i] = append(all[i], findInLine(word)...)
	}
	return all
}

func findAfterFlag(flag, word string) []span {
	isFlag := strings.HasPrefix(word, "--") || len(word) == 2 && word[0] == '-'
	if isFlag || !flagAlone.MatchString(flag) || !isSettingName(flag) {
		return nil
	}
	return valueFrom(0, word, flag)
}

// findAssigned is for NAME=VALUE, --name=VALUE and --env=NAME=VALUE.
func findAssigned(word string) []span {
	match := assignment.FindStringSubmatch(word)
	if match == nil {
		return nil
	}
	name := match[1]
	start := len(match[0])
	isFlag := word[0] == '-'
	switch {
	case isSettingName(name) && (isFlag || name == strings.ToUpper(name) || !nextPair.MatchString(word)):
		return valueFrom(start, word, name)
	case isFlag:
		return allMovedBy(findAssigned(word[start:]), start)
	}
	return nil
}

func findInOptions(earlier []string, word string) (spans []span) {
	flag := ""
	if len(earlier) > 0 && !strings.HasPrefix(word, "-") {
		flag = earlier[len(earlier)-1] + " "
	}
	for _, o := range options {
		s, found := firstGroup(o.flag.FindStringSubmatchIndex(flag + word))
		if !found || s.start < len(flag) || o.program != nil && !slices.ContainsFunc(earlier, o.program.MatchString) {
			continue
		}
		s = s.movedBy(-len(flag))
		spans = append(spans, valueFrom(s.start, word[:s.end], "password")...)
	}
	return spans
}

// valueFrom returns the rest of a word as a secret, unless it plainly is none.
func valueFrom(start int, word, name string) []span {
	s := withoutQuotes(word, span{start: start, end: len(word), name: name})
	if value := s.of(word); isBlank(value[len(Scheme(value)):]) || notSecret.MatchString(value) {
		return nil
	}
	return []span{s}
}

func withoutQuotes(text string, s span) span {
	value := s.of(text)
	if len(value) >= 2 && (value[0] == '"' || value[0] == '\'') && value[len(value)-1] == value[0] {
		s.start++
		s.end--
	}
	return s
}

// findInLine returns the secrets of a text that may be a line for a shell. The line need not be well formed.
func findInLine(line string) (spans []span) {
	var command []span
	for _, match := range shellWord.FindAllStringIndex(line, -1) {
		word := withoutQuotes(line, span{start: match[0], end: match[1]})
		switch {
		case word.of(line) == line: // one word, which the caller has looked at
		case len(word.of(line)) == 1 && strings.ContainsAny(word.of(line), ";|&\n"):
			spans = append(spans, findInCommand(line, command)...)
			command = nil
		default:
			command = append(command, word)
		}
	}
	spans = slices.Concat(spans, findInCommand(line, command), findAssigned(onlyWord(line)), find(line, nil))
	for i := range spans {
		spans[i] = withinExpansion(line, spans[i])
	}
	return spans
}

// withinExpansion keeps the closing brace of ${NAME:-default} out of a secret in the default.
func withinExpansion(line string, s span) span {
	before := line[:s.start]
	isInside := strings.LastIndex(before, "${") > strings.LastIndex(before, "}")
	length := strings.IndexByte(s.of(line), '}')
	if isInside && length > 0 {
		s.end = s.start + length
	}
	return s
}

// onlyWord returns a line that is one word, or else "".
func onlyWord(line string) string {
	if shellWord.FindString(line) != line {
		return ""
	}
	return line
}

func findInCommand(line string, words []span) (spans []span) {
	arguments := make([]string, len(words))
	for i, word := range words {
		arguments[i] = word.of(line)
	}
	for i, found := range findInArguments(arguments) {
		spans = append(spans, allMovedBy(found, words[i].start)...)
	}
	return spans
}

func allMovedBy(spans []span, offset int) []span {
	for i, s := range spans {
		spans[i] = s.movedBy(offset)
	}
	return spans
}

// hookURL matches a URL whose last segment may be all that it takes to post to it.
var hookURL = pattern(`^https?://.*/([\w-]{12,})/?$`)

// findInVariable returns the name and the value of NAME=VALUE, and the secrets in the value.
func findInVariable(variable string) (name, value string, spans []span) {
	name, value, _ = strings.Cut(variable, "=")
	if isSettingName(name) {
		spans = valueFrom(0, value, name)
	}
	last, found := firstGroup(hookURL.FindStringSubmatchIndex(value))
	if found && strings.Contains(lowerASCII(name), "hook") && looksRandom(last.of(value)) {
		spans = append(spans, last)
	}
	return name, value, append(spans, findInLine(value)...)
}
