package run

import (
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// Repeat returns the arguments that do just the given run again, quoted for a shell. Each is a flag with its value,
// and the last is the command. A secret is there as a shell variable.
func (r *Report) Repeat(run *Run) []string {
	parts := r.flagsOf(reflect.ValueOf(r.Method.Options.API))
	if run.Operation != EveryOperation {
		parts = append(parts, "--operation "+r.quote(escapeCommas(run.Operation)))
	}
	parts = append(parts, r.Method.ScenarioFlag+" "+run.Scenario.Name)
	if run.Among > 1 {
		parts = append(parts, "--occurrence "+strconv.Itoa(run.Occurrence))
	}
	parts = append(parts, r.flagsOf(reflect.ValueOf(r.Method.Flags).Elem())...)
	return append(parts, "-- "+r.QuotedCommand())
}

// flagsOf returns the flags that give a struct of options its values. It goes by the tags that define those flags.
func (r *Report) flagsOf(options reflect.Value) (parts []string) {
	for field, value := range options.Fields() {
		name := field.Tag.Get("name")
		switch {
		case !field.IsExported(), field.Tag.Get("repeat") == "-", value.IsZero():
		case value.Kind() == reflect.Struct:
			parts = append(parts, r.flagsOf(value)...)
		case name == "", fmt.Sprint(value) == field.Tag.Get("default"):
		case value.Kind() == reflect.Bool:
			parts = append(parts, "--"+name)
		default:
			for _, text := range textsOf(value, field.Tag) {
				parts = append(parts, "--"+name+" "+r.quoteAs(field.Tag.Get("repeat"), text))
			}
		}
	}
	return parts
}

// textsOf returns what follows a flag, for each time that it is given.
func textsOf(value reflect.Value, tag reflect.StructTag) (texts []string) {
	list, ok := value.Interface().([]string)
	switch {
	case !ok:
		return []string{fmt.Sprint(value)}
	case tag.Get("sep") == "none":
		return list
	}
	for _, item := range list {
		texts = append(texts, escapeCommas(item))
	}
	return texts
}

// escapeCommas keeps a flag that takes a list from splitting one item.
func escapeCommas(item string) string { return strings.ReplaceAll(item, ",", `\,`) }

// quoteAs quotes the value of a flag, whose tag "repeat" says what form it has.
func (r *Report) quoteAs(form, text string) string {
	switch form {
	case "header":
		name, _, _ := strings.Cut(text, ":")
		return shellescape.Quote(name+": ") + shellVariable("OTHER_"+strings.ToUpper(name))
	case "variable":
		name, value, _ := strings.Cut(text, "=")
		if looksSecret(name, value) {
			return shellescape.Quote(name+"=") + shellVariable(name)
		}
	}
	return r.quote(text)
}

// QuotedCommand is the command as a shell would take it, with a variable in place of each secret.
func (r *Report) QuotedCommand() string {
	var words []string
	for _, word := range r.Method.Options.Command {
		word = r.quote(word)
		if flag := secretFlag.FindStringSubmatch(word); flag != nil && flag[2] != "" && !strings.Contains(word, "$") {
			word = flag[1] + "=" + shellVariable(strings.ToUpper(strings.TrimLeft(flag[1], "-")))
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// quote makes text one word for a shell, with a variable in place of each secret that it repeats from --env. Any
// other credential that the command was seen to send is masked.
func (r *Report) quote(text string) string {
	for _, variable := range r.Method.Options.Env {
		name, value, _ := strings.Cut(variable, "=")
		before, after, found := strings.Cut(text, value)
		if !found || len(value) < shortestGiven || !looksSecret(name, value) {
			continue
		}
		word := shellVariable(name)
		if before != "" {
			word = r.quote(before) + word
		}
		if after != "" {
			word += r.quote(after)
		}
		return word
	}
	return shellescape.Quote(masker(shortestGiven, r.sent).Replace(text))
}

// secretFlag matches an argument such as --password=VALUE, quoted or not.
var secretFlag = regexp.MustCompile(`^'?(--?(?i:[\w-]*(?:password|secret|token|api-?key)))=(.*)`)

var notInShellName = regexp.MustCompile(`^\d|\W`)

func shellVariable(name string) string {
	return `"$` + notInShellName.ReplaceAllString(name, "_") + `"`
}
