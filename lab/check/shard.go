package check

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
)

// A shard is one of so many parts of a plan. Its index counts from 0.
type shard struct{ index, parts int }

// parseShard takes "" for the whole plan.
func parseShard(text string) (shard, error) {
	first, second, _ := strings.Cut(cmp.Or(text, "1/1"), "/")
	number, numberErr := strconv.Atoi(strings.TrimSpace(first))
	parts, partsErr := strconv.Atoi(strings.TrimSpace(second))
	if numberErr != nil || partsErr != nil || number < 1 || number > parts {
		return shard{}, fmt.Errorf("--shard %q must be I/N with I from 1 to N, such as 2/5", text)
	}
	return shard{index: number - 1, parts: parts}, nil
}

// of returns the shard's part of a plan. Each shard makes clean runs of its own, whose requests may come in another
// order. So the parts go by scenario, which also keeps together the runs that share an execution.
func (s shard) of(plan []*Trial) []*Trial {
	var families []string
	for _, scenario := range Scenarios() {
		isPlanned := slices.ContainsFunc(plan, func(t *Trial) bool { return t.scenario.family() == scenario.Name })
		if isPlanned {
			families = append(families, scenario.Name)
		}
	}
	return slices.DeleteFunc(slices.Clone(plan), func(t *Trial) bool {
		part := slices.Index(families, t.scenario.family())
		if t.scenario.kills() { // it has an execution for each write
			part = int(crc32.ChecksumIEEE([]byte(t.Operation)) >> 1)
		}
		return part%s.parts != s.index
	})
}
