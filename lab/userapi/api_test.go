package userapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/userapi"
)

const upstream = "http://127.0.0.1:1"

func TestASettingThatWouldHaveNoEffectIsRefused(t *testing.T) {
	for want, descriptions := range map[string][]userapi.Description{
		"--upstream-timeout need --upstream":     {{UpstreamCA: "ca.pem"}},
		"apis.pay: --host needs --upstream":      {{Name: "pay", Hosts: []string{"pay.test"}}},
		"--overlay need --spec":                  {{Upstream: upstream, Corrections: userapi.Corrections{SpecRoot: "."}}},
		"would both be at ONCEPLANE_API_URL_A_B": {{Name: "a-b", Upstream: upstream}, {Name: "a_b", Upstream: upstream}},
		`apis.b: --host "pay.test" is another API's too`: {
			{Name: "a", Upstream: upstream, Hosts: []string{"pay.test"}},
			{Name: "b", Upstream: upstream, Hosts: []string{"pay.test"}},
		},
	} {
		_, err := userapi.Load(descriptions...)
		assert.ErrorContains(t, err, want)
	}
}

func TestOnlyASoleAPIHasThePlainVariableAndPlainNames(t *testing.T) {
	pay := userapi.Description{Name: "pay", Upstream: upstream}
	mail := userapi.Description{Name: "mail", Upstream: upstream}

	sole, err := userapi.Load(pay, userapi.Description{})
	require.NoError(t, err)
	both, err := userapi.Load(pay, mail)
	require.NoError(t, err)

	assert.Equal(t, []string{"ONCEPLANE_UPSTREAM_URL_PAY=" + upstream, "ONCEPLANE_UPSTREAM_URL=" + upstream}, sole.UpstreamEnv())
	assert.Equal(t, []string{"ONCEPLANE_UPSTREAM_URL_PAY=" + upstream, "ONCEPLANE_UPSTREAM_URL_MAIL=" + upstream}, both.UpstreamEnv())
	assert.Equal(t, "POST /charges", sole.ByName("pay").Label.ID("POST /charges"))
	assert.Equal(t, "pay POST /charges", both.ByName("pay").Label.ID("POST /charges"))
	assert.Nil(t, both.ByName("sms"))
}
