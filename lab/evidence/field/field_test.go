package field_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/lab/evidence/field"
)

func TestARoleGoesByTheLastWordsOfAPath(t *testing.T) {
	for want, paths := range map[field.Role][]string{
		field.Content: {"amount", "paid", "format", "lines.0.name"},
		field.Time:    {"created_at", "items.0.expiresAt", "took", "duration"},
		field.Call:    {"X-Request-Id", "x-amz-id-2", "ResponseMetadata.Anything", "server_id"},
		field.Attempt: {"retry_count", "attempts"},
		field.Cursor:  {"next_page_token", "cursor"},
		field.Version: {"etag", "SequenceNumber"},
		field.Quota:   {"X-RateLimit-Remaining"},
		field.Digest:  {"MD5OfMessageBody"},
		field.Status:  {"order.status"},
		field.ID:      {"id", "MessageId", "orders.3.order_no"},
	} {
		for _, path := range paths {
			assert.Equal(t, want, field.RoleOf(path, "x"), path)
		}
	}
}

func TestATimeIsKnownByItsFormWhateverItsName(t *testing.T) {
	for _, value := range []string{"2026-01-02", "2026-01-02T03:04:05.678Z", "Fri, 02 Jan 2026 03:04:05 GMT", "1767225600123"} {
		assert.Equal(t, field.Time, field.RoleOf("id", value), value)
		assert.Equal(t, "sent TIME.", field.WithoutTimes("sent "+value+"."))
	}
	for _, value := range []string{"17", "9767225600", "ord_2026"} {
		assert.False(t, field.IsTime(value), value)
	}
}

func TestASuccessCanDenyItsWork(t *testing.T) {
	assert.True(t, field.DeniesWork("ok", "false"))
	assert.True(t, field.DeniesWork("result.isDuplicate", "True"))
	assert.True(t, field.DeniesWork("status", "ALREADY_EXISTS"))
	assert.False(t, field.DeniesWork("duplicate", "false"))
	assert.False(t, field.DeniesWork("note", "duplicate"))
}

func TestOnlyADecimalIsANumber(t *testing.T) {
	for value, want := range map[string]float64{"-1.50": -1.5, "+3": 3, ".5": 0.5, "1e3": 1000} {
		got, ok := field.Number(value)
		assert.True(t, ok, value)
		assert.Equal(t, want, got)
	}
	for _, value := range []string{"", "NaN", "Inf", "0x10", "1_000", "12e345"} {
		assert.False(t, field.IsNumber(value), value)
	}
}
