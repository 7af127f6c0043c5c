package observer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/evidence/observer"
)

func span(t *testing.T, start, end string) observer.Span {
	t.Helper()
	before, err := observer.Read([]byte(start))
	require.NoError(t, err)
	after, err := observer.Read([]byte(end))
	require.NoError(t, err)
	return observer.Span{Start: before, End: after}
}

// rows prints n rows, each by a format that takes its number.
func rows(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

// unlessEmpty prints the header only if there are rows, as sqlite3 and mysql do.
func unlessEmpty(header, rows string) string {
	if rows == "" {
		return ""
	}
	return header + rows
}

func TestEveryWayToPrintACountOrAListShowsTwoWhereTheCleanRunsMadeOne(t *testing.T) {
	const box = "+----+------+\n"
	for name, c := range map[string]struct {
		print   func(n int) string
		measure string
	}{
		"a number":         {func(n int) string { return fmt.Sprintln(n) }, "count"},
		"wc":               {func(n int) string { return fmt.Sprintf("      %d mail.log\n", n) }, "mail.log"},
		"a name first":     {func(n int) string { return fmt.Sprintf("orders %d\nusers 7\n", n) }, "orders"},
		"a name and colon": {func(n int) string { return fmt.Sprintf("orders: %d\n", n) }, "orders"},
		"sqlite3":          {func(n int) string { return fmt.Sprintf("orders|%d\nusers|7\n", n) }, "orders"},
		"sqlite3 -header":  {func(n int) string { return fmt.Sprintf("orders\n%d\n", n) }, "orders"},
		"two counts":       {func(n int) string { return fmt.Sprintf("7|%d\n", n) }, "count, number 2"},
		"two queries":      {func(n int) string { return fmt.Sprintf("7\n%d\n", n) }, "count, line 2"},
		"psql":             {func(n int) string { return fmt.Sprintf(" orders \n--------\n %6d\n(1 row)\n\n", n) }, "orders"},
		"psql -x":          {func(n int) string { return fmt.Sprintf("-[ RECORD 1 ]\norders | %d\n", n) }, "orders"},
		"mysql -t": {func(n int) string {
			return fmt.Sprintf("%s| orders |\n%[1]s| %6d |\n%[1]s1 row in set (0.00 sec)\n", box, n)
		}, "orders"},
		"redis-cli":        {func(n int) string { return fmt.Sprintf("(integer) %d\n", n) }, "count"},
		"redis-cli get":    {func(n int) string { return strings.Replace(fmt.Sprintf("\"%d\"\n", n), `"0"`, "(nil)", 1) }, "count"},
		"group by":         {func(n int) string { return strings.Replace(fmt.Sprintf("paid|%d\n", n), "paid|0", "", 1) }, "paid"},
		"a member":         {func(n int) string { return fmt.Sprintf(`{"shop": {"orders": %d}, "at": 17672000%02[1]d}`, n) }, "shop.orders"},
		"a numeric string": {func(n int) string { return fmt.Sprintf(`{"N": "%d"}`, n) }, "N"},

		"rows":                {func(n int) string { return rows(n, "ord_%d|1200\n") }, "lines"},
		"rows with a serial":  {func(n int) string { return rows(n, "%d|book\n") }, "lines"},
		"rows, with a header": {func(n int) string { return unlessEmpty("id\titem\n", rows(n, "%d\tbook\n")) }, "lines"},
		"rows of psql": {func(n int) string {
			return " id | item\n----+-----\n" + rows(n, " %2d | book\n") + fmt.Sprintf("(%d rows)\n", n)
		}, "lines"},
		"rows of mysql -t": {func(n int) string {
			return unlessEmpty(box+"| id | item |\n"+box, rows(n, "| %2d | book |\n")+box[:min(n, 1)*len(box)])
		}, "lines"},
		"rows of redis-cli":    {func(n int) string { return rows(n, "%d) \"book\"\n") }, "lines"},
		"a log":                {func(n int) string { return strings.Repeat("mail sent\n", n) }, "lines"},
		"a log with times":     {func(n int) string { return rows(n, "2026-12-31 10:00:0%d mail sent\n") }, "lines"},
		"a log of JSON":        {func(n int) string { return rows(n, `{"id": "m%d", "to": "ann"}`+"\n") }, "lines"},
		"a JSON list":          {func(n int) string { return "[" + strings.TrimSuffix(rows(n, `{"id": %d},`), ",") + "]" }, "items"},
		"a JSON list, wrapped": {func(n int) string { return `{"orders": [` + strings.TrimSuffix(rows(n, `"o%d",`), ",") + "]}" }, "orders"},
		"an object by id":      {func(n int) string { return "{" + strings.TrimSuffix(rows(n, `"ord_%d": 5,`), ",") + "}" }, "items"},
	} {
		for form, save := range map[string]func(string) string{
			"plain":       func(text string) string { return text },
			"for Windows": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
		} {
			for server, starts := range map[string][3]int{"emptied": {0, 0, 0}, "never emptied": {0, 1, 2}, "used before": {3, 4, 5}} {
				t.Run(name+", "+form+", "+server, func(t *testing.T) {
					run := func(i, made int) observer.Span {
						return span(t, save(c.print(starts[i])), save(c.print(starts[i]+made)))
					}
					reader := observer.NewReader(run(0, 1), run(1, 1))

					for i, made := range []int{1, 1, 2} {
						change, err := reader.Change(run(i, made))

						require.NoError(t, err)
						assert.Equal(t, float64(made), change.Moves[c.measure], change.Moves)
					}
				})
			}
		}
	}
}

func TestANumberInAnItemIsAddedUpAndItsIDAndTimeAreNot(t *testing.T) {
	wallets := func(balance string) string {
		return `[{"id": 7, "balance": ` + balance + `, "status": "open", "updated_at": ` + balance + `}]`
	}
	reader := observer.NewReader(span(t, wallets("0"), wallets("0.1")), span(t, wallets("0.1"), wallets("0.2")))

	change, err := reader.Change(span(t, wallets("0.1"), wallets("0.30000000000000004")))

	require.NoError(t, err)
	assert.Equal(t, map[string]float64{"items[].balance": 0.2}, change.Moves)
	assert.Equal(t, map[string]string{"items[].status": "open"}, change.Values)
}

func TestAnOutputOfAnotherFormIsAnError(t *testing.T) {
	for _, format := range []string{"%d", "orders|%d", `{"orders": %d}`} {
		clean := span(t, fmt.Sprintf(format, 0), fmt.Sprintf(format, 1))

		_, err := observer.NewReader(clean, clean).Change(span(t, fmt.Sprintf(format, 0), "<h1>Bad Gateway</h1>"))

		assert.ErrorContains(t, err, "Bad Gateway", format)
	}
	_, err := observer.Read([]byte{0, 0xff, 1})
	assert.ErrorContains(t, err, "not text")
}

func TestAHeaderSaysWhichColumnsAreIDsAndCountsOfAttempts(t *testing.T) {
	const header = "item | order_id | attempts | cents\n---+---+---+---\n"
	clean := span(t, header, header+"book | 1 | 1 | 1200")

	change, err := observer.NewReader(clean, span(t, header, header+"pen | 1 | 1 | 1200")).Change(span(t, header, header+"book | 2 | 3 | 1200"))

	require.NoError(t, err)
	assert.Equal(t, map[string]float64{"lines": 1, "lines[].cents": 1200}, change.Moves)
}

// SQL prints no number for the sum of no rows.
func TestALineThatHasANumberInOnlyOneCleanRunIsNoCounter(t *testing.T) {
	for _, second := range []observer.Span{span(t, "", "paid"), span(t, "paid", "paid 5")} {
		first := span(t, "", "paid 5")

		change, err := observer.NewReader(first, second).Change(first)

		require.NoError(t, err)
		assert.Contains(t, change.Moves, "lines")
	}
}
