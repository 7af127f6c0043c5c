//go:build unix

package sdks_test

import (
	"bufio"
	"encoding/xml"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/testenv"
)

// The AWS provider sends no token with CreateVpc. It keeps the token of CreateVolume, which moto ignores.
func TestOpenTofuMakesASecondVPC(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	apply, moto := initExample(t), startMoto(t)

	// With no --operation, every call that is taken for a write gets a run.
	got := check(t, moto, []string{apply}, "--fault=drop_after", "--jobs=2")

	assert.Equal(t, 1, got.exit)
	assert.Empty(t, got.Clean.Findings)
	runs := map[string]run{}
	for _, r := range got.Runs {
		runs[r.Operation] = r
	}
	require.ElementsMatch(t, []string{"CreateVpc", "CreateVolume"}, slices.Collect(maps.Keys(runs)))

	volume := runs["CreateVolume"]
	assert.Equal(t, "recovered", volume.Outcome)
	assert.Equal(t, []string{"server-ignored-key"}, volume.rules())

	vpc := runs["CreateVpc"]
	assert.Equal(t, "unsafe", vpc.Outcome)
	assert.Zero(t, vpc.ExitCode, "OpenTofu notices nothing")
	require.Equal(t, []string{"unsafe-retry"}, vpc.rules())
	assert.Equal(t, "observed", vpc.Findings[0].Evidence)
	ids := regexp.MustCompile(`vpc-[0-9a-f]+`).FindAllString(vpc.Findings[0].Message, -1)
	require.Len(t, ids, 2)
	assert.NotEqual(t, ids[0], ids[1])
	assert.Subset(t, vpcs(t, moto), ids)
	for _, id := range ids {
		assert.Contains(t, got.output, id)
	}
}

// initExample runs `tofu init` on a copy of the example, with no network, and returns the copy's script.
func initExample(t *testing.T) string {
	tofu, err := filepath.EvalSymlinks(testenv.Program(t, "tofu"))
	require.NoError(t, err)
	plugins := filepath.Join(filepath.Dir(tofu), "..", "plugins") // where conda-forge puts providers
	if _, err := os.Stat(filepath.Join(plugins, "registry.terraform.io/hashicorp/aws")); err != nil {
		testenv.Missing(t, "conda-forge's terraform-provider-aws is not installed beside tofu: "+err.Error())
	}
	dir := t.TempDir()
	for _, name := range []string{"main.tf", "apply.sh"} {
		text, err := os.ReadFile(filepath.Join("../../examples/opentofu", name))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), text, 0o700))
	}
	cmd := exec.CommandContext(t.Context(), tofu, "init", "-no-color", "-plugin-dir", plugins)
	cmd.Dir, cmd.Env = dir, append(bareEnv(t), "CHECKPOINT_DISABLE=1")
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return filepath.Join(dir, "apply.sh")
}

// startMoto returns the URL of a moto that ends with the test.
func startMoto(t *testing.T) string {
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "moto_server"), "--host", "127.0.0.1", "--port", "0")
	cmd.Env = append(bareEnv(t), "MOTO_EC2_LOAD_DEFAULT_AMIS=false", "AWS_EC2_METADATA_DISABLED=true")
	log, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // it was killed

	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+`)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if found := address.FindString(lines.Text()); found != "" {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return found
		}
		t.Log(lines.Text())
	}
	require.FailNow(t, "moto ended before it listened")
	return ""
}

// vpcs asks moto for the ids of the VPCs that the example has made.
func vpcs(t *testing.T, moto string) []string {
	query := url.Values{"Action": {"DescribeVpcs"}, "Version": {"2016-11-15"}, "Filter.1.Name": {"cidr"}, "Filter.1.Value.1": {"10.0.0.0/16"}}
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, moto, strings.NewReader(query.Encode()))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	// moto reads the service and the region from the signature, which it does not verify.
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=made-up/20260101/us-east-1/ec2/aws4_request")
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	var answer struct {
		IDs []string `xml:"vpcSet>item>vpcId"`
	}
	require.NoError(t, xml.NewDecoder(response.Body).Decode(&answer))
	return answer.IDs
}
