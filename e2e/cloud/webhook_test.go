package cloud_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/outbox"
)

// A delivery is a request that a receiver got. It is answered when the test says how.
type delivery struct {
	header http.Header
	body   []byte
	answer chan<- http.HandlerFunc
}

type receiver struct {
	*httptest.Server
	t   *testing.T
	got chan delivery
}

func newReceiver(t *testing.T) *receiver {
	r := &receiver{t: t, got: make(chan delivery, 100)}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		assert.NoError(t, err)
		answer := make(chan http.HandlerFunc, 1)
		r.got <- delivery{request.Header, body, answer}
		select {
		case respond := <-answer:
			respond(w, request)
		case <-request.Context().Done():
		}
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *receiver) allow() string { return "--webhook-allow=" + r.Listener.Addr().String() }

func (r *receiver) next() delivery {
	r.t.Helper()
	select {
	case d := <-r.got:
		return d
	case <-time.After(time.Minute):
		require.FailNow(r.t, "no webhook arrived")
		return delivery{}
	}
}

func (r *receiver) accept() delivery {
	r.t.Helper()
	d := r.next()
	d.answer <- func(http.ResponseWriter, *http.Request) {}
	return d
}

func (d delivery) id() string { return d.header.Get("Webhook-Id") }

func (d delivery) verify(secret string) error {
	verifier, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return err
	}
	return verifier.Verify(d.body, d.header)
}

func (p project) webhook(target string) (at path, secret string) {
	p.T.Helper()
	made := rig.As[api.ChannelWithSecret](p.post(channels, `{"name": "hook", "type": "webhook", "target": %q}`, target).Is(http.StatusCreated))
	return path(channels + "/" + made.ID), made.SigningSecret
}

func (p project) sendTest(channel path) (messageID string) {
	p.T.Helper()
	return rig.As[api.ChannelWithMessage](p.act(channel, "send-test", ``).Is(http.StatusOK)).MessageID
}

// settledOutbox waits until no message of the default sandbox is pending.
func settledOutbox(t *testing.T, server *rig.Server) (messages []outbox.Message) {
	t.Helper()
	admin := project{server.Admin()}
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		messages = list[outbox.Message](admin, "/default/outbox")
		for _, m := range messages {
			assert.NotEqual(t, outbox.Pending, m.Delivery)
		}
	}, time.Minute, 10*time.Millisecond)
	return messages
}

func TestAWebhookVerifiesWithTheCurrentSecretOnly(t *testing.T) {
	t.Parallel()
	r := newReceiver(t)
	p, sandbox := newSandbox(t, rig.Serve(t, r.allow()), "")
	sandbox.Advance(48 * time.Hour) // the signature's time is real all the same
	channel, first := p.webhook(r.URL + "/hooks")

	id := p.sendTest(channel)
	before := r.accept()
	second := rig.As[api.ChannelWithSecret](p.act(channel, "rotate-secret", ``)).SigningSecret
	p.act(channel, "send-verification", ``).Is(http.StatusOK)
	after := r.accept()

	assert.Equal(t, id, before.id())
	assert.NoError(t, before.verify(first))
	assert.NoError(t, after.verify(second))
	assert.ErrorIs(t, after.verify(first), standardwebhooks.ErrNoMatchingSignature)
	assert.Regexp(t, `"type":"channel.verification".*"code":"\d{6}"`, string(after.body))
	shown := read[api.Channel](p, channel)
	assert.Equal(t, []int{2, 2}, []int{shown.SecretVersion, shown.MessagesSent})
}

func TestNothingIsSentToATargetThatIsNotAllowed(t *testing.T) {
	t.Parallel()
	allowed, other := newReceiver(t), newReceiver(t)
	server := rig.Serve(t, allowed.allow())
	p := project{server.Client()}
	for _, target := range []string{other.URL, other.URL + "/" + allowed.Listener.Addr().String(), strings.Replace(allowed.URL, "127.0.0.1", "localhost", 1)} {
		channel, _ := p.webhook(target)
		p.sendTest(channel)
	}
	channel, secret := p.webhook(allowed.URL)
	id := p.sendTest(channel)

	redirected := allowed.next()
	redirected.answer <- http.RedirectHandler(other.URL, http.StatusTemporaryRedirect).ServeHTTP
	retried := allowed.accept()

	assert.Equal(t, []string{id, id}, []string{redirected.id(), retried.id()})
	assert.NoError(t, retried.verify(secret))
	messages := settledOutbox(t, server)
	require.Len(t, messages, 4)
	for _, m := range messages[:3] {
		assert.Equal(t, outbox.Captured, m.Delivery)
	}
	assert.Equal(t, outbox.Delivered, messages[3].Delivery)
	assert.Equal(t, 2, messages[3].Attempts)
	assert.Empty(t, other.got)
	assert.Empty(t, allowed.got)
}

func TestAWebhookOutlivesItsServer(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			r := newReceiver(t)
			flags := []string{r.allow(), "--db=" + filepath.Join(t.TempDir(), "cloud.db")}
			server := rig.Serve(t, flags...)
			p := project{server.Client()}
			channel, secret := p.webhook(r.URL)
			id := p.sendTest(channel)
			r.next() // and never answered

			server.Stop(signal)
			rig.Serve(t, flags...)

			again := r.accept()
			assert.Equal(t, id, again.id())
			assert.NoError(t, again.verify(secret))
		})
	}
}

func TestReplicasShareTheWebhooksOut(t *testing.T) {
	t.Parallel()
	r := newReceiver(t)
	flags := []string{r.allow(), "--db=" + testenv.Postgres(t)}
	first, second := rig.Serve(t, flags...), rig.Serve(t, flags...)
	replicas := []project{{first.Client()}, {second.Client()}}
	channel, _ := replicas[0].webhook(r.URL)

	var sent, received []string
	for i := range 20 {
		sent = append(sent, replicas[i%2].sendTest(channel))
	}
	for range sent {
		received = append(received, r.accept().id())
	}

	assert.ElementsMatch(t, sent, received)
	settledOutbox(t, second)
	assert.Empty(t, r.got)
}

func TestMailLandsInTheOutbox(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	p := project{server.Client()}
	channel := p.create(channels, `{"name": "ops", "type": "email", "target": "ops@example.com"}`)

	p.sendTest(channel)
	p.create(invitations, `{"email": "new@example.com"}`)

	messages := settledOutbox(t, server)
	require.Len(t, messages, 2)
	assert.Equal(t, []string{"ops@example.com", "new@example.com"}, append(messages[0].To, messages[1].To...))
	assert.Equal(t, "createInvitation", messages[1].Operation)
	assert.Equal(t, []string{"target"}, wrongFields(p.patch(channel, `{"target": "ops@example.com\r\nBcc: all@example.com"}`)))
	for _, target := range []string{"ops@example.com", "ftp://example.com", "http://", "http://user:password@example.com"} {
		assert.Equal(t, []string{"target"}, wrongFields(p.post(channels, `{"name": "hook", "type": "webhook", "target": %q}`, target)), target)
	}
}

func TestTheOutboxKeepsTheLatestThousand(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--log-level=warn")
	p := project{server.Client()}
	channel := p.create(channels, `{"name": "ops", "type": "email", "target": "ops@example.com"}`)

	var sent, kept []string
	for range 1002 {
		sent = append(sent, p.sendTest(channel))
	}

	for _, m := range settledOutbox(t, server) {
		kept = append(kept, m.ID)
	}
	assert.Equal(t, sent[2:], kept)
}
