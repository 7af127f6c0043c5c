package check

import (
	"regexp"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// Repeat returns the arguments that make a check do just the given run again, quoted for a shell. Each is a flag
// with its value, and the last is the command. A secret of --env is there as the shell variable of its name.
func (o *Options) Repeat(run *Run) (parts []string) {
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				parts = append(parts, flag+" "+o.quote(value))
			}
		}
	}
	add("--upstream", o.Upstream.URL)
	if o.Upstream.AllowRemote {
		parts = append(parts, "--allow-remote")
	}
	add("--upstream-ca", o.Upstream.CAFile)
	if o.Upstream.Timeout > 0 {
		add("--upstream-timeout", o.Upstream.Timeout.String())
	}
	if o.Spec != nil {
		add("--spec", o.Spec.Files.Spec)
		add("--spec-root", o.Spec.Files.Root)
		add("--overlay", o.Spec.Files.Overlays...)
	}
	add("--read", o.Upstream.Reads...)
	add("--write", o.Upstream.Writes...)
	add("--key", o.Upstream.Keys...)
	if run.Operation != EveryOperation {
		add("--operation", run.Operation)
	}
	flag, _ := o.scenarioFlag()
	add(flag, run.Scenario.Name)
	parts = append(parts, o.Probe.flags()...)
	if run.Among > 1 {
		add("--occurrence", strconv.Itoa(run.Occurrence))
	}
	add("--skip", o.Skip...) // it decides what the run is judged against
	add("--ignore", o.Ignore...)
	for _, variable := range o.Env {
		if name, value, _ := strings.Cut(variable, "="); looksSecret(name, value) {
			parts = append(parts, "--env "+shellescape.Quote(name+"=")+shellVariable(name))
		} else {
			add("--env", variable)
		}
	}
	add("--state", o.State)
	add("--setup", o.Setup)
	add("--addr", o.Addr)
	add("--public-url", o.PublicURL)
	if o.Timeout > 0 {
		add("--timeout", o.Timeout.String())
	}
	if o.TLS {
		parts = append(parts, "--tls")
	}
	if o.Strict {
		parts = append(parts, "--strict")
	}
	return append(parts, "-- "+o.QuotedCommand())
}

// flags repeats a probe's own, with a variable in place of each value of --other-user.
func (p *Probing) flags() (parts []string) {
	if p == nil {
		return nil
	}
	for _, header := range p.OtherUser {
		name, _, _ := strings.Cut(header, ":")
		parts = append(parts, "--other-user "+shellescape.Quote(name+": ")+shellVariable("OTHER_"+strings.ToUpper(name)))
	}
	if p.Patience != DefaultPatience {
		parts = append(parts, "--patience "+p.Patience.String())
	}
	return parts
}

// QuotedCommand is the command as a shell would take it, with a variable in place of each secret.
func (o *Options) QuotedCommand() string {
	var words []string
	for _, word := range o.Command {
		word = o.quote(word)
		if flag := secretFlag.FindStringSubmatch(word); flag != nil && flag[2] != "" && !strings.Contains(word, "$") {
			word = flag[1] + "=" + shellVariable(strings.ToUpper(strings.TrimLeft(flag[1], "-")))
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// quote makes text one word for a shell, with a variable in place of each secret that it repeats from --env. Any
// other credential that the command was seen to send is masked.
func (o *Options) quote(text string) string {
	for _, variable := range o.Env {
		name, value, _ := strings.Cut(variable, "=")
		before, after, found := strings.Cut(text, value)
		if !found || len(value) < shortestGiven || !looksSecret(name, value) {
			continue
		}
		word := shellVariable(name)
		if before != "" {
			word = o.quote(before) + word
		}
		if after != "" {
			word += o.quote(after)
		}
		return word
	}
	return shellescape.Quote(masker(shortestGiven, o.sent).Replace(text))
}

// secretFlag matches an argument such as --password=VALUE, quoted or not.
var secretFlag = regexp.MustCompile(`^'?(--?(?i:[\w-]*(?:password|secret|token|api-?key)))=(.*)`)

var notInShellName = regexp.MustCompile(`^\d|\W`)

func shellVariable(name string) string {
	return `"$` + notInShellName.ReplaceAllString(name, "_") + `"`
}
