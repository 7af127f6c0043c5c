package sandbox

import (
	"bytes"
	"cmp"
	"math"
	"time"

	"github.com/onceplane/onceplane/resources/mocked"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/bom"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/objects"
)

const (
	// stateFormat goes up when an earlier version could not read a state that this one writes.
	stateFormat = 2
	// firstFormat has no mock_checksum, and is otherwise the same. A state that needs none is still written in it.
	firstFormat = 1
	// stateDepth is well past what a request can store. Indenting costs the square of the depth.
	stateDepth = 256
)

// A stateFile is a saved state. Its JSON names are part of the stored format.
type stateFile struct {
	Format   int `json:"format"`
	Settings struct {
		// OperationDelayMS is absent for the server's.
		OperationDelayMS *float64       `json:"operation_delay_ms,omitzero"`
		Quotas           map[string]int `json:"quotas"`
		RateLimit        struct {
			PerSecond float64 `json:"per_second"`
			Burst     int     `json:"burst"`
		} `json:"rate_limit,omitzero"`
	} `json:"settings"`
	// Clock does not say what time it is, so a sandbox that has not changed is saved to the same bytes.
	Clock struct {
		Frozen          bool      `json:"frozen"`
		StartedAt       time.Time `json:"started_at"`
		AdvancedSeconds float64   `json:"advanced_seconds"`
	} `json:"clock"`
	// MockChecksum is that of the mock's objects as they were exported.
	MockChecksum string `json:"mock_checksum,omitzero"`
	core.State
}

func encodeState(row *db.Sandbox, state core.State) ([]byte, error) {
	f := stateFile{Format: firstFormat, State: state, MockChecksum: mocked.Checksum(state.Resources[objects.Kind.Type])}
	if f.MockChecksum != "" {
		f.Format = stateFormat
	}
	if !row.ServerDelay {
		f.Settings.OperationDelayMS = new(float64(row.OperationDelay.Microseconds()) / 1e3)
	}
	f.Settings.Quotas = row.Limits.Quotas
	f.Settings.RateLimit.PerSecond = row.Limits.PerSecond
	f.Settings.RateLimit.Burst = row.Limits.Burst
	f.Clock.Frozen = row.Frozen
	f.Clock.StartedAt = row.ClockStart
	f.Clock.AdvancedSeconds = float64(row.Advanced.Microseconds()) / 1e6

	var text bytes.Buffer
	text.Grow(likelySize(state)) // to grow step by step would leave several copies as garbage
	err := json.MarshalWrite(&text, &f, json.Deterministic(true), jsontext.WithIndent("  "))
	text.WriteByte('\n')
	return text.Bytes(), err
}

// likelySize is that of the resources, and half as much for their layout.
func likelySize(state core.State) (size int) {
	for _, documents := range state.Resources {
		for _, document := range documents {
			size += len(document)
		}
	}
	return size + size/2
}

func decodeState(text []byte) (*stateFile, error) {
	text = bom.Decode(text)
	if err := checkSyntax(text); err != nil {
		return nil, err
	}
	// A resource may hold JSON of its caller's, which is stored without the file's layout.
	buffer := bytes.NewBuffer(make([]byte, 0, len(text)*3/2)) // the encoder doubles one with under a quarter to spare
	if err := jsontext.NewEncoder(buffer).WriteValue(text); err != nil {
		return nil, err
	}
	compact := buffer.Bytes()
	// The format comes first, since a later one may have anything else in it.
	var head struct {
		Format float64 `json:"format"`
	}
	err := json.Unmarshal(compact, &head)
	switch {
	case err == nil && head.Format > stateFormat:
		return nil, refusal.Invalidf("format", "is %v, and this version of Onceplane reads format %d; use a later version",
			head.Format, stateFormat)
	case err != nil || head.Format != stateFormat && head.Format != firstFormat:
		return nil, refusal.Invalidf("format", "must be 1 or 2; a state is the object that `onceplane state export` prints")
	}
	var f stateFile
	return &f, refusal.Decode(compact, &f)
}

// setup returns the file's clock and settings, as a sandbox's row has them.
func (m *Manager) setup(f *stateFile) (db.Sandbox, error) {
	now := time.Now()
	settings := f.Settings
	row := db.Sandbox{
		ClockStart: cmp.Or(f.Clock.StartedAt, now).UTC().Truncate(time.Microsecond), Frozen: f.Clock.Frozen,
		Advanced:       time.Duration(math.Round(f.Clock.AdvancedSeconds*1e6)) * time.Microsecond,
		OperationDelay: m.defaultDelay, ServerDelay: settings.OperationDelayMS == nil,
		Limits: withBurst(store.Limits{
			Quotas: settings.Quotas, PerSecond: settings.RateLimit.PerSecond, Burst: settings.RateLimit.Burst,
		}),
	}
	wrong := m.checkLimits(row.Limits)
	for i := range wrong {
		wrong[i].Field = "settings." + wrong[i].Field
	}
	ms := settings.OperationDelayMS
	if ms != nil {
		row.OperationDelay = time.Duration(math.Round(*ms*1e3)) * time.Microsecond
		if *ms < 0 || *ms > 86_400_000 {
			wrong.Add("settings.operation_delay_ms", "must be from 0 to 86,400,000")
		}
	}
	year := row.ClockStart.Year()
	if year < 1970 || year > 2100 {
		wrong.Add("clock.started_at", "must be in the years 1970 to 2100")
	}
	seconds := f.Clock.AdvancedSeconds
	if seconds < 0 || seconds > maxAdvanced.Seconds() {
		wrong.Add("clock.advanced_seconds", "must be from 0 to 100 years")
	}
	return row, refusal.Invalid(wrong...)
}

// schemasFor holds the mock's objects against its spec only if someone has edited them. What a server exported is
// taken as its database would be, though the spec has changed since. With no mock, objects are kept for the day when
// there is one.
func (m *Manager) schemasFor(file *stateFile) core.Schemas {
	mocks := m.Mocks()
	trusted := len(mocks) == 0 || file.MockChecksum == mocked.Checksum(file.Resources[objects.Kind.Type])
	return func(resourceType string, document []byte) []refusal.FieldError {
		switch {
		case resourceType != objects.Kind.Type:
			return m.schemas(resourceType, document)
		case trusted:
			return nil
		}
		return mocks.Check(document)
	}
}
