package rpc_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/handlers/ros/rpc"
	"github.com/onceplane/onceplane/internal/refusal"
)

// The worked examples of Alibaba Cloud's pages on its two signatures.
const (
	secretV1 = "testsecret"
	queryV1  = "AccessKeyId=testid&Action=DescribeRegions&Format=XML&SignatureMethod=HMAC-SHA1" +
		"&SignatureNonce=3ee8c1b8-83d3-44af-a94f-4e0ad82fd6cf&SignatureVersion=1.0&Timestamp=2016-02-23T12:46:24Z" +
		"&Version=2014-05-26&Signature=OLeaidS1JvxuMvnyHOwuJ%2BuX5qY%3D"

	secretV3        = "YourAccessKeySecret"
	queryV3         = "ImageId=win2019_1809_x64_dtc_zh-cn_40G_alibase_20230811.vhd&RegionId=cn-shanghai"
	actionV3        = "RunInstances"
	dateV3          = "2023-10-26T10:22:32Z"
	authorizationV3 = "ACS3-HMAC-SHA256 Credential=YourAccessKeyId," +
		"SignedHeaders=host;x-acs-action;x-acs-content-sha256;x-acs-date;x-acs-signature-nonce;x-acs-version," +
		"Signature=06563a9e1b43f5dfe96b81484da74bceab24a1d853912eee15083a6f0f3283c0"
)

func read(method, query, form string, header http.Header) (*rpc.Request, error) {
	header.Set("Content-Type", "application/x-www-form-urlencoded")
	r := &http.Request{Method: method, Host: "ecs.cn-shanghai.aliyuncs.com", URL: &url.URL{Path: "/", RawQuery: query}, Header: header}
	return rpc.Read(r, []byte(form), []byte(form))
}

func readV1(query, form string) (*rpc.Request, error) {
	return read(http.MethodGet, query, form, http.Header{})
}

func readV3(authorization, action, date, query, form string) (*rpc.Request, error) {
	return read(http.MethodPost, query, form, http.Header{
		"Authorization": {authorization}, "X-Acs-Action": {action}, "X-Acs-Date": {date}, "X-Acs-Version": {"2014-05-26"},
		"X-Acs-Signature-Nonce": {"3156853299f313e23d1673dc12e1703d"},
		"X-Acs-Content-Sha256":  {"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"},
	})
}

func TestThePublishedExamplesVerify(t *testing.T) {
	v1, err := readV1(queryV1, "")
	require.NoError(t, err)
	assert.NoError(t, v1.Verify(secretV1))
	assert.Error(t, v1.Verify(secretV3))

	v3, err := readV3(authorizationV3, actionV3, dateV3, queryV3, "")
	require.NoError(t, err)
	assert.NoError(t, v3.Verify(secretV3))
	assert.Error(t, v3.Verify(secretV1))
}

func TestAnUnescapedPlusInASignatureIsNamed(t *testing.T) {
	request, err := readV1(strings.Replace(queryV1, "%2B", "+", 1), "")
	require.NoError(t, err)

	assert.ErrorContains(t, request.Verify(secretV1), "not percent-encoded")
}

func TestAmbiguousOrUndecodableParametersAreRefused(t *testing.T) {
	for form, says := range map[string]string{
		"Action=DeleteStack":       "one value in the query and another in the form",
		"A=1&A=1":                  `"A" 2 times`,
		"A=100%":                   "invalid URL escape",
		"A=1;2":                    "semicolon",
		strings.Repeat("A&", 1000): "limit of 1000 parameters",
	} {
		_, err := readV1(queryV1, form)
		assert.ErrorContains(t, err, says)
	}
}

func TestListsAreInTheOrderOfTheirNumbers(t *testing.T) {
	in := rpc.NewReader(rpc.Parameters{"L.10": "c", "L.2": "b", "L.1": "a", "Lx": "other", "T.2.K": "k", "T.2.V": "v", "T.1.K": "bare"})

	assert.Equal(t, []string{"a", "b", "c"}, in.List("L", 10))
	assert.Equal(t, []rpc.Pair{{Key: "bare"}, {Key: "k", Value: "v"}}, in.Pairs("T", "K", "V", 2))
	require.NoError(t, in.Err())

	in.List("L", 9)
	assert.ErrorContains(t, in.Err(), `"L.10"`)
}

// requireUnforged fails on an error that is no refusal, and on a request that passes for more than was signed.
func requireUnforged(t *testing.T, signed, request *rpc.Request, err error, secret string) {
	if err == nil {
		err = request.Verify(secret)
	}
	if err != nil {
		var refusal *refusal.Error
		require.ErrorAs(t, err, &refusal)
		require.Less(t, len(refusal.Detail), 20<<10)
		return
	}
	claims := func(r *rpc.Request) string { return fmt.Sprint(r.Action, r.Version, r.Nonce, r.Time, r.Parameters) }
	require.Equal(t, claims(signed), claims(request))
}

func FuzzSignatureV1(f *testing.F) {
	signed, err := readV1(queryV1, "")
	require.NoError(f, err)
	f.Add(queryV1, "")
	f.Add(strings.Replace(queryV1, "Format=XML", "", 1), "Format=%58ML")
	f.Add(queryV1, "Extra=")
	f.Fuzz(func(t *testing.T, query, form string) {
		request, err := readV1(query, form)
		requireUnforged(t, signed, request, err, secretV1)
	})
}

func FuzzSignatureV3(f *testing.F) {
	signed, err := readV3(authorizationV3, actionV3, dateV3, queryV3, "")
	require.NoError(f, err)
	f.Add(authorizationV3, actionV3, dateV3, queryV3, "")
	f.Add(authorizationV3, actionV3, dateV3, queryV3, "Extra=")
	f.Add("ACS3-HMAC-SHA256 Credential=a, SignedHeaders=;;, Signature==", "", "", "", "")
	f.Fuzz(func(t *testing.T, authorization, action, date, query, form string) {
		request, err := readV3(authorization, action, date, query, form)
		requireUnforged(t, signed, request, err, secretV3)
	})
}

// FuzzParameters checks that a list either takes every parameter that is meant for it, or is refused.
func FuzzParameters(f *testing.F) {
	for _, seed := range []string{"T.1.K=a&T.1.V=b&T.3.K=c&N=3", "T.01.K=a", "T.1.K=a&T.2.K=a", "T.1.V=b", "T.1=a&N=-1", "T.%2B1.K=%ff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, form string) {
		request, err := readV1(queryV1, form)
		if err != nil {
			return
		}
		in := rpc.NewReader(request.Parameters)
		pairs, number := in.Pairs("T", "K", "V", 5), in.Number("N", 1, 5)
		require.True(t, number >= 1 && number <= 5)
		if in.Err() != nil {
			return
		}
		var taken []string
		for _, pair := range pairs {
			taken = append(taken, pair.Key, pair.Value)
		}
		for name, value := range request.Parameters {
			if strings.HasPrefix(name, "T.") {
				require.Contains(t, taken, value, name)
			}
		}
	})
}
