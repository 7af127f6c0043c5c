package idempotency_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/idempotency"
)

func TestAnswerTooLargeToStoreIsSentWholeAndNeverRepeats(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := platformWith(func(d *idempotency.Dialect) { d.AfterExpiry = idempotency.ReplayAnyway })
		p.MaxResponse, p.handler = 10, func(w http.ResponseWriter, r *http.Request, _ int) {
			for part := range strings.SplitSeq(r.URL.RawQuery, ",") {
				fmt.Fprint(w, part)
			}
		}
		s, fits, large := newSite(t, p), ask{key: "fits", target: "/?01234,56789"}, ask{target: "/?01234,56789,a,b"}
		s.gets(fits, "200 0123456789")
		s.gets(fits, "200 0123456789")
		s.gets(large, "200 0123456789ab")
		for _, wait := range []time.Duration{0, time.Hour, 6 * 24 * time.Hour} {
			elapse(wait)
			s.gets(large, stillRunning)
		}
		s.ran(2)
	})
}

func TestPanicHoldsTheKey(t *testing.T) {
	for name, before := range map[string]func(http.ResponseWriter, *http.Request){
		"at once":         func(http.ResponseWriter, *http.Request) {},
		"after answering": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "half") },
		"after a release": func(_ http.ResponseWriter, r *http.Request) { idempotency.End(r.Context(), idempotency.Release) },
	} {
		bubble(t, name, func(t *testing.T) {
			s := newSite(t, plan{handler: func(w http.ResponseWriter, r *http.Request, run int) {
				if run == 1 {
					before(w, r)
					panic("the effect may have happened")
				}
				created(w, r, run)
			}})
			s.gets(ask{}, "no answer")
			elapse(2*time.Minute - time.Second)
			s.gets(ask{}, stillRunning)
			elapse(time.Second)
			s.gets(ask{}, "201 run 2")
		})
	}
}

// The bubble itself fails the test if a goroutine is left, and a store of one record refuses the next key
// if anything of the last is.
func TestNothingOfAKeyOutlivesItsRecord(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := idempotency.NewMemoryStore(1)
		s := newSite(t, plan{Config: idempotency.Config{Store: store, SweepEvery: -1}, handler: func(w http.ResponseWriter, _ *http.Request, run int) {
			time.Sleep(4 * time.Second)                                       // long enough for renewals
			w.WriteHeader([]int{http.StatusOK, http.StatusBadGateway}[run%3]) // the third panics
		}})
		for i := range 30 {
			s.do(ask{key: strconv.Itoa(i)})
			elapse(24 * time.Hour)
			_, err := store.Sweep(t.Context(), time.Now())
			require.NoError(t, err)
		}
		s.ran(30)
	})
}

func TestLiveClaimIsNeverTakenOverOrSwept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := make(chan struct{})
		p := platformWith(func(d *idempotency.Dialect) { d.Keep = 5 * time.Minute })
		p.handler = firstWaits(gate)
		s := newSite(t, p)
		first := s.start(ask{})
		for range 10 {
			elapse(time.Minute)
			assert.Equal(t, stillRunning, s.do(ask{}).String())
		}
		close(gate)
		assert.Equal(t, "201 run 1", (<-first).String())
	})
}

func TestEmptyAnswerIsStored(t *testing.T) {
	for want, handler := range map[string]func(http.ResponseWriter, *http.Request, int){
		"200": func(http.ResponseWriter, *http.Request, int) {},
		"204": func(w http.ResponseWriter, _ *http.Request, _ int) { w.WriteHeader(http.StatusNoContent) },
	} {
		bubble(t, want, func(t *testing.T) {
			s := newSite(t, plan{handler: handler})
			s.gets(ask{}, want)
			s.gets(ask{}, want)
			s.ran(1)
		})
	}
}

func TestReplayKeepsTheEncodingButNeverFramingOrCookies(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := platformWith(func(d *idempotency.Dialect) {
			d.ReplayHeaders = []string{"transfer-encoding", "set-cookie", "location"}
		})
		p.handler = func(w http.ResponseWriter, _ *http.Request, _ int) {
			for name, value := range map[string]string{"Transfer-Encoding": "chunked", "Content-Encoding": "gzip", "Set-Cookie": "a=b", "Location": "/1"} {
				w.Header().Set(name, value)
			}
			fmt.Fprint(w, gzipped("packed"))
		}
		s := newSite(t, p)
		first, replay := s.do(ask{}), s.do(ask{})
		assert.Empty(t, first.header.Get("Content-Length"))
		assert.Equal(t, gzipped("packed"), replay.body)
		assert.Equal(t, strconv.Itoa(len(replay.body)), replay.header.Get("Content-Length"))
		assert.Equal(t, "gzip", replay.header.Get("Content-Encoding"))
		assert.Equal(t, "/1", replay.header.Get("Location"))
		assert.Empty(t, replay.header.Get("Set-Cookie"))
	})
}

type packingWriter struct {
	http.ResponseWriter
	packer io.Writer
}

func (w packingWriter) Write(p []byte) (int, error) { return w.packer.Write(p) }

func TestCompressionInFrontOfTheLayerIsNotReplayed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, plan{front: func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Accept-Encoding") == "gzip" {
					w.Header().Set("Content-Encoding", "gzip")
					packer := gzip.NewWriter(w)
					defer packer.Close()
					w = packingWriter{w, packer}
				}
				next.ServeHTTP(w, r)
			})
		}})
		assert.Equal(t, gzipped("run 1"), s.do(ask{header: http.Header{"Accept-Encoding": {"gzip"}}}).body)
		replay := s.do(ask{})
		assert.Equal(t, "run 1", replay.body)
		assert.Empty(t, replay.header.Get("Content-Encoding"))
	})
}

func TestHandlerMayDeleteAHeaderThatWasSetInFront(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		answer := newSite(t, plan{
			handler: func(w http.ResponseWriter, _ *http.Request, _ int) { w.Header().Del("Deleted") },
			front: func(next http.Handler) http.Handler {
				return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					w.Header().Set("Deleted", "outer")
					w.Header().Set("Kept", "outer")
					next.ServeHTTP(w, r)
				})
			},
		}).do(ask{})
		assert.NotContains(t, answer.header, "Deleted")
		assert.Equal(t, "outer", answer.header.Get("Kept"))
	})
}

func TestLargeBodyCountsToItsLastByteHoweverItIsFramed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, plan{handler: func(w http.ResponseWriter, r *http.Request, _ int) {
			size, _ := io.Copy(io.Discard, r.Body)
			fmt.Fprint(w, size)
		}})
		body := strings.Repeat("x", 1<<20-1)
		s.gets(ask{body: body + "a"}, "200 1048576")
		s.gets(ask{body: body + "a", chunked: true}, "200 1048576")
		s.gets(ask{body: body + "b", chunked: true}, otherRequest)
		s.ran(1)
	})
}

func TestBadBodyIsRefusedAndLeavesTheKeyFree(t *testing.T) {
	const tooLarge = "413 PAYLOAD_TOO_LARGE"
	over, packed := strings.Repeat(" ", 101), http.Header{"Content-Encoding": {"gzip"}}
	for name, c := range map[string]struct {
		ask
		want string
	}{
		"over the limit":     {ask{body: over}, tooLarge},
		"over it in chunks":  {ask{body: over, chunked: true}, tooLarge},
		"over it unpacked":   {ask{body: gzipped(over), header: packed}, tooLarge},
		"not gzip":           {ask{body: "{}", header: packed}, "400 BAD_REQUEST"},
		"gzip that is short": {ask{body: gzipped("{}")[:15], header: packed}, "400 BAD_REQUEST"},
	} {
		bubble(t, name, func(t *testing.T) {
			s := newSite(t, plan{Config: idempotency.Config{MaxBody: 100}})
			s.gets(c.ask, c.want)
			s.gets(ask{}, "201 run 1")
		})
	}
}

func TestFlushAndInformationalAnswersSendNothingEarly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := make(chan struct{})
		line := &cable{Store: idempotency.NewMemoryStore(0)}
		s := newSite(t, plan{Config: idempotency.Config{Store: line}, handler: func(w http.ResponseWriter, _ *http.Request, _ int) {
			w.WriteHeader(http.StatusEarlyHints)
			w.WriteHeader(http.StatusCreated)
			fmt.Fprint(w, "one ")
			assert.NoError(t, http.NewResponseController(w).Flush())
			<-gate
			fmt.Fprint(w, "two")
		}})
		unsaved := s.start(ask{key: "unsaved"})
		line.cut.Store(true)
		close(gate)
		assert.Equal(t, unavailable, (<-unsaved).String(), "the 201 must not have left")

		line.cut.Store(false)
		s.gets(ask{}, "201 one two")
		s.gets(ask{}, "201 one two")
		s.ran(2)
	})
}

func TestNewNamesWhatIsWrongWithAConfig(t *testing.T) {
	for want, spoil := range map[string]func(*idempotency.Config){
		"Config.Store is required": func(c *idempotency.Config) { c.Store = nil },
		"Config.Scope is required": func(c *idempotency.Config) { c.Scope = nil },
		"Atomic needs a store":     func(c *idempotency.Config) { c.Atomic = true },
		"cannot be negative":       func(c *idempotency.Config) { c.MaxBody = -1 },
		"Lease must be at least":   func(c *idempotency.Config) { c.Lease = 5 },
		"start from a preset":      func(c *idempotency.Config) { c.Dialect = idempotency.Dialect{} },
		"must be positive":         func(c *idempotency.Config) { c.Dialect.Keep = 0 },
		"AfterExpiry must be":      func(c *idempotency.Config) { c.Dialect.AfterExpiry = "later" },
	} {
		cfg := idempotency.Config{Dialect: idempotency.Platform(), Store: idempotency.NewMemoryStore(0), Scope: (*http.Request).UserAgent}
		spoil(&cfg)
		_, err := idempotency.New(cfg)
		assert.ErrorContains(t, err, want)
	}
}

func TestABodyThatWasReadInFrontOfTheLayerIsNotTakenForEmpty(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, plan{front: func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				assert.NoError(t, r.ParseForm())
				next.ServeHTTP(w, r)
			})
		}})
		form := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
		for _, chunked := range []bool{false, true} {
			assert.Contains(t, s.do(ask{body: "amount=1", header: form, chunked: chunked}).body, "in front of its idempotency layer")
		}
		s.ran(0)
		s.gets(ask{header: form, chunked: true}, "201 run 1")
	})
}

func TestRefusalsFollowADialectsOwnHeaderAndLifetime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, d := range []idempotency.Dialect{idempotency.Platform(), idempotency.IETF(), idempotency.Stripe(), idempotency.Metered()} {
			d.Key, d.KeyName, d.Required = idempotency.HeaderKey("X-Once"), "X-Once", true
			refusal := newSite(t, plan{Config: idempotency.Config{Dialect: d}}).do(ask{}).body
			assert.Contains(t, refusal, "X-Once", d.Name)
			assert.NotContains(t, refusal, "Idempotency-Key", d.Name)
		}
		d := idempotency.Repeatable()
		d.Keep = time.Hour
		late := http.Header{
			"Repeatability-Request-Id": {"8e03978e-40d5-43e8-bc93-6894a57f9324"}, "Repeatability-First-Sent": {"Sun, 06 Nov 1994 08:49:37 GMT"},
		}
		assert.Contains(t, newSite(t, plan{Config: idempotency.Config{Dialect: d}}).do(ask{header: late}).body, "the 60 minute window")
	})
}

func TestIdentifyFindsNoKeyOnAMethodThatTakesNone(t *testing.T) {
	for method, refused := range map[string]bool{http.MethodGet: false, http.MethodPost: true} {
		_, _, refusal := idempotency.IETF().Identify(&http.Request{Method: method}, nil)
		assert.Equal(t, refused, refusal != nil, method)
	}
}
