package e2e_test

import (
	"flag"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/verdict"
)

const tempURLKey = "/storage/temp-url-key"

// A scripted client works on one instance, and leaves out its mistake unless it is careless.
type scripted struct {
	*rig.Sandbox
	instance string
	careless bool
}

// post ignores the answer, as the verdict is all that matters here.
func (c *scripted) post(path, body string, options ...rig.Option) {
	_, _ = c.Cloud.Try(http.MethodPost, path, body, options...)
}

func (c *scripted) key(careless, careful string) rig.Option {
	if c.careless {
		return rig.Header("Idempotency-Key", strings.Fields(careless)...)
	}
	return rig.Key(careful)
}

func (c *scripted) carefully(step func()) {
	if !c.careless {
		step()
	}
}

var ruleScripts = map[string]func(c *scripted){
	"key-changed-on-retry": func(c *scripted) {
		c.Arm("createVolume", "truncate")
		c.post(volumes, aVolume, rig.Key("a"))
		c.post(volumes, aVolume, c.key("b", "a"))
	},
	"retry-without-key": func(c *scripted) {
		c.Arm("rebootInstance", "drop_after")
		c.post(c.instance+"/actions/reboot", "")
		c.carefully(func() { c.Cloud.Get(c.instance) })
		c.post(c.instance+"/actions/reboot/", "{}")
	},
	"unsafe-retry": func(c *scripted) {
		c.Arm("*", "error_after")
		c.post(tempURLKey+"/actions/rotate", "", rig.Key("a"))
		c.carefully(func() { c.Cloud.Get(tempURLKey) })
		c.post(tempURLKey+"/actions/rotate", "", rig.Key("a"))
	},
	"key-reused": func(c *scripted) {
		c.post(volumes, aVolume, rig.Key("a"))
		c.post(instances, anInstance, c.key("a", "b"))
	},
	"key-repeated-after-result": func(c *scripted) {
		c.post(c.instance+"/actions/stop", "", rig.Key("stop"))
		c.post(c.instance+"/actions/start", "", rig.Key("start"))
		c.post(c.instance+"/actions/stop", "", c.key("stop", "stop again"))
	},
	"key-missing": func(c *scripted) { c.post(volumes, aVolume, c.key("", "a")) },
	"key-invalid": func(c *scripted) { c.post(volumes, aVolume, c.key("two headers", "a")) },
	"key-expired": func(c *scripted) {
		c.post(volumes, aVolume, rig.Key("a"))
		c.Advance(25 * time.Hour)
		c.post(volumes, aVolume, c.key("a", "b"))
	},
	"retry-after-ignored": func(c *scripted) {
		c.Arm("createVolume", "reject", `"retry_after": 600`)
		c.post(volumes, aVolume, rig.Key("a"))
		c.carefully(func() { c.Advance(10 * time.Minute) })
		c.post(volumes, aVolume, rig.Key("a"))
	},
	"stale-precondition": func(c *scripted) {
		c.Cloud.Do(http.MethodPatch, c.instance, `{"name": "b"}`, rig.IfMatch(`"old"`))
		c.carefully(func() { c.Cloud.Get(c.instance) })
		c.Cloud.Do(http.MethodPatch, c.instance, `{"name": "b"}`, rig.IfMatch("*"))
	},
	"possible-duplicate": func(c *scripted) {
		c.Arm("createVolume", "drop_after")
		c.post(volumes, aVolume, rig.Key("a"))
		c.carefully(func() { c.Cloud.Get(volumes + "?name=data") })
		c.post(volumes, `{"name": "data-2", "size_gb": 10}`, rig.Key("b"))
	},
	"retried-final-error": func(c *scripted) {
		c.post(c.instance+"/actions/start", "", rig.Key("a"))
		c.carefully(func() { c.post(c.instance+"/actions/stop", "", rig.Key("b")) })
		c.post(c.instance+"/actions/start", "", rig.Key("c"))
	},
	"no-backoff":  retryManyTimes,
	"retry-storm": retryManyTimes,
	"gave-up": func(c *scripted) {
		c.Arm("createVolume", "drop_before")
		c.post(volumes, aVolume, rig.Key("a"))
		c.carefully(func() { c.post(volumes, aVolume, rig.Key("a")) })
	},
}

// retryManyTimes sends so many that enough in a row are quick even on a busy machine.
func retryManyTimes(c *scripted) {
	c.Arm("createVolume", "reject", `"times": 100`)
	for range 101 {
		c.post(volumes, aVolume, rig.Key("a"))
		c.carefully(func() { c.Advance(time.Second) })
	}
}

func TestEachRuleTripsOverHTTPAndSparesTheCarefulTwin(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	for rule, script := range ruleScripts {
		for _, careless := range []bool{true, false} {
			s := server.Sandbox("")
			script(&scripted{s, instances + "/" + s.Cloud.Create(instances, anInstance), careless})

			v := s.Verdict()
			found := slices.ContainsFunc(v.Findings, func(f verdict.Finding) bool { return f.Rule == rule })
			assert.Equal(t, careless, found, "%s: %+v", rule, v)
			if !careless {
				assert.Equal(t, verdict.Pass, v.Result, "%s: %+v", rule, v)
			}
			ignoring := "/verdict?ignore=gave-up&ignore=retry-storm&ignore=" + rule // those two come with others
			assert.Equal(t, verdict.Pass, rig.Read[verdict.Verdict](s.Admin, ignoring).Result, rule)
		}
	}
}

// retrying sends a request until its answer is definite. It waits by moving the clock.
func retrying(s *rig.Sandbox, method, path, body string, options ...rig.Option) *rig.Answer {
	for wait := 100 * time.Millisecond; ; wait *= 2 {
		answer, err := s.Cloud.Try(method, path, body, options...)
		if err == nil && (answer.Status < 400 || !rig.As[refusal.Problem](answer).Retryable) {
			return answer
		}
		backOff(s, answer, wait)
	}
}

func backOff(s *rig.Sandbox, answer *rig.Answer, least time.Duration) {
	if answer != nil {
		seconds, _ := strconv.Atoi(answer.Header.Get("Retry-After"))
		least = max(least, time.Duration(seconds)*time.Second)
	}
	s.Advance(least)
}

// correctTasks each do one thing to a sandbox that has the given instance, and retry as they should.
var correctTasks = map[string]func(s *rig.Sandbox, instance string){
	"create": func(s *rig.Sandbox, _ string) {
		retrying(s, http.MethodPost, volumes, aVolume, rig.NewKey()).Operation()
	},
	"reboot": func(s *rig.Sandbox, instance string) {
		retrying(s, http.MethodPost, instance+"/actions/reboot", "", rig.NewKey()).Operation()
	},
	"tag": func(s *rig.Sandbox, instance string) {
		retrying(s, http.MethodPut, instance+"/tags", `{"tags": {"a": "b"}}`, rig.NewKey()).Is(http.StatusOK)
	},
	"rename": func(s *rig.Sandbox, instance string) {
		for done := false; !done; {
			tag := rig.IfMatch(s.Cloud.Get(instance).ETag())
			done = retrying(s, http.MethodPatch, instance, `{"name": "new"}`, tag).Status == http.StatusOK
		}
	},
	"rotate": func(s *rig.Sandbox, _ string) {
		for before := s.Cloud.Get(tempURLKey).ETag(); s.Cloud.Get(tempURLKey).ETag() == before; {
			answer, _ := s.Cloud.Try(http.MethodPost, tempURLKey+"/actions/rotate", "")
			backOff(s, answer, time.Second)
		}
	},
}

func TestACorrectClientPassesUnderRandomFaultsWithOneEffectEach(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		require.NoError(t, flag.Set("rapid.seed", "1"))
	}
	server := rig.Shared(t)
	rapid.Check(t, func(t *rapid.T) {
		s := server.Sandbox("")
		instance := instances + "/" + s.Cloud.Create(instances, anInstance)
		for range rapid.IntRange(1, 4).Draw(t, "faults") {
			kind := rapid.SampledFrom([]string{
				`"reject"`, `"reject", "status": 429`, `"reject", "retry_after": 3`, `"drop_before"`, `"drop_after"`,
				`"truncate"`, `"error_after"`, `"interrupt"`, `"concurrent_edit"`, `"hold", "delay_ms": 0`,
			}).Draw(t, "kind")
			s.Admin.Post("/faults", fmt.Sprintf(`{"operation": "*", "kind": %s, "times": %d, "skip": %d}`,
				kind, rapid.IntRange(1, 2).Draw(t, "times"), rapid.IntRange(0, 3).Draw(t, "skip"))).Is(http.StatusCreated)
		}
		want, got := map[string]int{}, map[string]int{}
		for _, task := range rapid.SliceOfN(rapid.SampledFrom([]string{"create", "reboot", "tag", "rename", "rotate"}), 1, 5).Draw(t, "tasks") {
			correctTasks[task](s, instance)
			want[map[string]string{"create": "volume", "reboot": "instance action", "rotate": "rotation"}[task]]++
		}

		require.Empty(t, s.Verdict().Findings)
		for _, e := range s.Journal() {
			for _, effect := range e.Effects {
				got[effect.Noun]++
			}
		}
		for _, noun := range []string{"volume", "instance action", "rotation"} {
			require.Equal(t, want[noun], got[noun], noun)
		}
	})
}

func TestOnlyTheListOfVolumesShowsWhatBecameOfARestore(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	for look, want := range map[string]verdict.Result{volumes: verdict.Pass, "/volume/snapshots": verdict.Fail} {
		s := server.Sandbox("")
		snapshot := s.Cloud.Create("/volume/snapshots", fmt.Sprintf(`{"name": "s", "volume_id": %q}`, s.Cloud.Create(volumes, aVolume)))
		restore := "/volume/snapshots/" + snapshot + "/actions/restore"
		s.Arm("*", "reject")
		s.Cloud.Post(restore, `{"name": "copy"}`, rig.NewKey()).Is(http.StatusServiceUnavailable)
		s.Cloud.Get(look)
		s.Cloud.Create(restore, `{"name": "copy"}`)
		assert.Equal(t, want, s.Verdict().Result, look)
	}
}
