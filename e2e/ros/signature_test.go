package ros_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestAFailedSignatureSaysWhichPartDiffered(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	stranger := *a
	stranger.secret = "wrong"
	v1 := func() *request { return a.v1(http.MethodPost, "CreateStack", aStack("one")) }
	v3 := func() *request { return a.v3("CreateStack", aStack("one")) }

	for _, c := range []struct {
		request *request
		spoil   func(*request)
		says    string
	}{
		{stranger.v1(http.MethodGet, "ListStacks", nil), func(*request) {}, "AccessKeySecret is wrong"},
		{v1(), func(r *request) { r.form["StackName"] = "other" }, "string to sign is:POST&%2F&AccessKeyId%3D" + a.id},
		{v1(), func(r *request) { r.query = params{"Tags.1.Key": "unsigned"} }, "Tags.1.Key%3Dunsigned"},
		{v1(), func(r *request) { r.form["Signature"] = signV1(a.secret, "POST", r.form) }, "The key differs"},
		{v1(), func(r *request) { r.form["Signature"] = signV1(a.secret+"&", "GET", r.form) }, "signed as GET and sent as POST"},
		{a.v1(http.MethodPost, "ListStacks", nil), func(r *request) { r.query, r.form = r.form, params{"PageSize": "5"} }, "those of the form were not signed"},
		{stranger.v3("ListStacks", nil), func(*request) {}, "AccessKeySecret is wrong"},
		{v3(), func(r *request) { r.form["TemplateBody"] += " " }, "The body differs"},
		{v3(), func(r *request) { r.query["StackName"] = "other" }, `canonical request is:POST` + "\n/\nClientToken=one&RegionId=cn-hangzhou&StackName=other\n"},
		{v3(), func(r *request) { r.header.Set("x-acs-signature-nonce", "other") }, "x-acs-signature-nonce:other\n"},
		{v3(), func(r *request) { r.header.Del("x-acs-version") }, `the header "x-acs-version", which the request does not have`},
		{v3(), func(r *request) { r.method = http.MethodGet }, "signed as POST and sent as GET"},
		{v3(), func(r *request) {
			r.header.Set("Authorization", strings.Replace(r.header.Get("Authorization"), "x-acs-date;", "", 1))
		}, "does not cover the header x-acs-date"},
	} {
		c.spoil(c.request)
		message := a.send(c.request).refused(http.StatusBadRequest, "SignatureDoesNotMatch")
		assert.Contains(t, message, c.says)
		assert.NotContains(t, message, a.secret)
	}
	assert.Empty(t, a.Journal())
	assert.Zero(t, a.stacks())
}

func TestV1SignsTheQueryAndTheFormTogether(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	r := a.v1(http.MethodPost, "CreateStack", aStack("one").with("StackName", "a b+c*d~é!'()", "Empty", ""))
	r.query, r.form = r.form, params{"TemplateBody": empty, "RegionId": region}
	delete(r.query, "TemplateBody")
	r.header.Set("x-acs-action", "DeleteStack") // unsigned, so it counts for nothing

	assert.Equal(t, "a b+c*d~é!'()", a.expect(a.send(r).ok().StackID, "CREATE_COMPLETE").StackName)
}

func TestAnIncompleteSignatureNamesWhatIsMissing(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	for _, name := range []string{"Action", "AccessKeyId", "Timestamp", "SignatureNonce", "Signature"} {
		r := a.v1(http.MethodPost, "ListStacks", nil)
		delete(r.form, name)
		assert.Contains(t, a.send(r).refused(http.StatusBadRequest, "MissingParameter"), "parameter "+name+".")
	}
	for _, name := range []string{"x-acs-date", "x-acs-signature-nonce"} {
		assert.Contains(t, a.send(a.v3("ListStacks", nil, name, "")).refused(http.StatusBadRequest, "MissingParameter"), name)
	}
	assert.Contains(t, a.send(a.v3("ListStacks", nil, "x-acs-date", "2026-01-02 15:04")).refused(http.StatusBadRequest, "InvalidParameter"), "x-acs-date")
}

func TestAnUnknownAccessKeyIsNotFound(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	for _, id := range []string{"LTAI5tNoSuchKey", a.id + "0", a.Token} {
		stranger := *a
		stranger.id = id
		stranger.call("ListStacks", nil).refused(http.StatusNotFound, "InvalidAccessKeyId.NotFound")
	}
	a.Admin.Do(http.MethodDelete, "", "").Is(http.StatusNoContent)
	a.call("ListStacks", nil).refused(http.StatusNotFound, "InvalidAccessKeyId.NotFound")
}

func TestTheDateIsHeldAgainstRealTime(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	a.Advance(48 * time.Hour)

	for _, sign := range []time.Duration{-1, 1} {
		a.send(a.v3("ListStacks", nil, "x-acs-date", date(sign*14*time.Minute))).ok()
		a.send(a.v3("ListStacks", nil, "x-acs-date", date(sign*16*time.Minute))).refused(http.StatusBadRequest, "InvalidTimeStamp.Expired")
		a.send(a.v1(http.MethodGet, "ListStacks", params{"Timestamp": date(sign * 16 * time.Minute)})).refused(http.StatusBadRequest, "InvalidTimeStamp.Expired")
	}
}

func TestAUsedNonceIsRefusedBeforeTheClientToken(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	for _, r := range []*request{a.v3("CreateStack", aStack("one")), a.v1(http.MethodGet, "CreateStack", aStack("one")), a.v3("ListStacks", nil)} {
		a.send(r).ok()
		a.Advance(time.Hour) // a nonce lives in real time
		a.send(r).refused(http.StatusBadRequest, "SignatureNonceUsed")
	}
}

func TestANonceIsUsedUpByAFailedCallButNotByAForgedOne(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	forger, nonce := *a, []string{"x-acs-signature-nonce", "once"}
	forger.secret = "wrong"

	a.send(forger.v3("ListStacks", nil, nonce...)).refused(http.StatusBadRequest, "SignatureDoesNotMatch")
	a.send(a.v3("DeleteStack", params{"StackId": "none"}, nonce...)).refused(http.StatusNotFound, "StackNotFound")
	a.send(a.v3("ListStacks", nil, nonce...)).refused(http.StatusBadRequest, "SignatureNonceUsed")

	other := openOn(t, a.server, "")
	other.send(other.v3("ListStacks", nil, nonce...)).ok()
}

func TestOfManyRequestsWithOneNonceOnePasses(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	r := a.v3("ListStacks", nil)
	var passed atomic.Int32
	rig.Together(16, func(int) {
		if got, err := a.try(r); assert.NoError(t, err) && got.Code != "SignatureNonceUsed" {
			passed.Add(1)
		}
	})

	assert.EqualValues(t, 1, passed.Load())
}

func TestNoncesTokensAndStacksUnderWaySurviveAKill(t *testing.T) {
	t.Parallel()
	db := "--db=" + filepath.Join(t.TempDir(), "once.db")
	a := openOn(t, rig.Serve(t, db), stepwise)
	r := a.v1(http.MethodPost, "CreateStack", aStack("one").with("TemplateBody", web(t)))
	id := a.send(r).ok().StackID
	a.Advance(2 * time.Second)

	a.server.Stop(os.Kill)
	a.server = rig.Serve(t, db)
	a.Admin.Base = a.server.Admin().Base + "/" + a.ID

	a.send(r).refused(http.StatusBadRequest, "SignatureNonceUsed")
	assert.Equal(t, id, a.create(web(t), "ClientToken", "one"))
	a.expect(id, "CREATE_IN_PROGRESS")
	a.Advance(2 * time.Second)
	assert.Equal(t, "10.0.1.2", a.expect(id, "CREATE_COMPLETE").output("Address"))
}
