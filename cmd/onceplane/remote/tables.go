package remote

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/onceplane/onceplane/handlers/admin"
	"github.com/onceplane/onceplane/internal/visible"
)

// table lines up rows under their headings. A cell is never empty, so that awk finds the columns.
func table(rows [][]string) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, value := range row {
			row[i] = cell(value)
		}
		_, _ = fmt.Fprintln(columns, strings.Join(row, "\t")) // a Builder takes everything
	}
	_ = columns.Flush()
	return text.String()
}

func cell(value string) string {
	return cmp.Or(strings.ReplaceAll(visible.Text(value), "\t", `\t`), "-")
}

// FaultTable shows faults.
func FaultTable(list admin.FaultList) string {
	if len(list.Items) == 0 {
		return "No fault is armed. Arm one with: onceplane fault OPERATION KIND\n"
	}
	rows := [][]string{{"OPERATION", "KIND", "HITS", "HELD", "SETTINGS"}}
	for _, f := range list.Items {
		hits := fmt.Sprint(f.Hits, "/", f.Times)
		rows = append(rows, []string{f.Operation, f.Kind, hits, strconv.Itoa(f.Held), settingsOf(f)})
	}
	return table(rows)
}

// settingsOf spells them as the flags that set them.
func settingsOf(f admin.Fault) string {
	var flags []string
	if f.Skip > 0 {
		flags = append(flags, fmt.Sprint("--skip ", f.Skip))
	}
	if f.Status > 0 {
		flags = append(flags, fmt.Sprint("--status ", f.Status))
	}
	if f.RetryAfter != nil {
		flags = append(flags, fmt.Sprint("--retry-after ", *f.RetryAfter))
	}
	if f.DelayMs != nil {
		flags = append(flags, fmt.Sprint("--delay ", time.Duration(*f.DelayMs)*time.Millisecond))
	}
	if f.Code != "" {
		flags = append(flags, "--code "+f.Code)
	}
	return strings.Join(flags, " ")
}

// CollectionTable shows those that are not empty.
func CollectionTable(list admin.CollectionList) string {
	rows := [][]string{{"COLLECTION", "SERVICE", "COUNT"}}
	for _, c := range list.Items {
		count := strconv.Itoa(c.Count)
		if c.More {
			count += "+"
		}
		if c.Count > 0 {
			rows = append(rows, []string{c.Name, c.Service, count})
		}
	}
	if len(rows) == 1 {
		return "The sandbox has no resources.\n"
	}
	return table(rows)
}

// ResourceTable shows resources. With none it is only its headings.
func ResourceTable(list admin.ResourceList) string {
	rows := [][]string{{"ID", "STATUS", "VERSION", "CREATED", "NAME"}}
	for _, r := range list.Items {
		created := r.CreatedAt.Format(time.RFC3339)
		rows = append(rows, []string{r.ID, r.Status, strconv.FormatInt(r.Version, 10), created, r.Name})
	}
	return table(rows)
}

var journalHeadings = []string{"#", "TIME", "OPERATION", "SERVER", "CLIENT", "FAULT", "KEY"}

// JournalTable shows what the server did with each request, and what the client got.
func JournalTable(list admin.EntryList) string {
	if len(list.Items) == 0 {
		return "The journal has no such request.\n"
	}
	rows := [][]string{slices.Clone(journalHeadings)}
	for _, e := range list.Items {
		rows = append(rows, journalRow(e))
	}
	return table(rows)
}

// JournalHeadings stand over lines from [JournalLine].
func JournalHeadings() string { return fixedLine(journalHeadings) }

// JournalLine is a row of [JournalTable] for a reader who follows, when the widths of later rows are not known.
func JournalLine(e admin.Entry) string { return fixedLine(journalRow(e)) }

func fixedLine(row []string) (line string) {
	for i, width := range []int{4, 8, 26, 12, 13, 12} {
		line += fmt.Sprintf("%-*s  ", width, cell(row[i]))
	}
	return line + cell(row[len(row)-1]) + "\n"
}

func journalRow(e admin.Entry) []string {
	server := cmp.Or(string(e.Outcome), "running")
	client := "waiting"
	if e.Status != 0 {
		server += " " + strconv.Itoa(e.Status)
	}
	sent := e.Sent
	switch {
	case sent == nil:
	case sent.Delivery == admin.SentDeliveryDelivered:
		client = strconv.Itoa(sent.Status)
	case sent.Delivery == admin.SentDeliveryTruncated:
		client = fmt.Sprint(sent.Status, " truncated")
	default:
		client = string(sent.Delivery)
	}
	operation := cmp.Or(e.Operation, e.API+" "+e.Method+" "+e.Path)
	started := e.StartedAt.Local().Format(time.TimeOnly)
	return []string{strconv.FormatInt(e.Seq, 10), started, operation, server, client, e.Fault, e.Key}
}
