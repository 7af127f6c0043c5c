package config

import (
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/onceplane/onceplane/internal/suggest"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/run"
)

// acceptances refuses an entry that could match in neither check nor probe.
func (d decoder) acceptances(n *yaml.Node) (entries []run.Acceptance, err error) {
	checking, probing := profiles()
	findings := slices.Concat(checking.Acceptable, probing.Acceptable)
	for _, item := range itemsOf(n) {
		entry := run.Acceptance{Line: item.Line}
		apart := decoder{file: &File{}} // its operation and scenario are not those of the flags
		if err := apart.fill(item, "an entry of accept", &entry); err != nil {
			return nil, err
		}
		var scenarios []string
		for _, method := range []*run.Profile{checking, probing} {
			if slices.Contains(method.Acceptable, entry.Finding) {
				scenarios = append(scenarios, method.ScenarioNames()...)
			}
		}
		switch {
		case !slices.Contains(findings, entry.Finding):
			return nil, mistake{apart.file.lineOf("finding"), suggest.Unknown("finding", entry.Finding, findings)}
		case entry.Scenario != "" && !slices.Contains(scenarios, entry.Scenario):
			return nil, mistake{apart.file.lineOf("scenario"), suggest.Unknown("scenario", entry.Scenario, scenarios)}
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

func (f *File) lineOf(key string) int {
	return xslices.First(f.origins, func(o origin) bool { return o.flag == key }).line
}
