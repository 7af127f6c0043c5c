//go:build unix

package sdks_test

import (
	"bufio"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/testenv"
	"github.com/onceplane/onceplane/onceplanetest"
)

// boto3 returns the command of a job in python/aws.py. The Python beside moto has boto3, since moto needs it.
func boto3(t *testing.T, job ...string) []string {
	testenv.Slow(t)
	moto, err := filepath.EvalSymlinks(testenv.Program(t, "moto_server"))
	require.NoError(t, err)
	return append([]string{testenv.Program(t, filepath.Join(filepath.Dir(moto), "python")), "python/aws.py"}, job...)
}

// onMoto runs a job with no proxy, and returns what it printed.
func onMoto(t *testing.T, moto string, job ...string) string {
	command := boto3(t, job...)
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Env = append(bareEnv(t), "ONCEPLANE_API_URL="+moto)
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return strings.TrimSpace(string(output))
}

// beforeFaults is how often a check executes a command with no fault: in two clean runs and a rerun.
const beforeFaults = 3

// byRun gives each run's outcome by its operation and its fault.
func (r report) byRun() map[string]string {
	all := map[string]string{}
	for _, run := range r.Runs {
		all[run.Operation+" under "+run.Fault] = run.Outcome
	}
	return all
}

// accusation returns the messages of the first run's findings.
func (r report) accusation(t *testing.T) string {
	require.NotEmpty(t, r.Runs)
	var messages []string
	for _, f := range r.Runs[0].Findings {
		messages = append(messages, f.Message)
	}
	return strings.Join(messages, "\n")
}

func TestBoto3OnMoto(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	moto := startMoto(t)
	onMoto(t, moto, "prepare")

	t.Run("an injected error is retried, and makes a second VPC", func(t *testing.T) {
		got := check(t, moto, boto3(t, "vpc"), "--fault=error_after")

		assert.Equal(t, map[string]string{"CreateVpc under error_after": "unsafe"}, got.byRun())
		ids := regexp.MustCompile(`vpc-[0-9a-f]+`).FindAllString(got.accusation(t), -1)
		require.Len(t, ids, 2)
		assert.NotEqual(t, ids[0], ids[1])
		assert.Subset(t, vpcs(t, moto), ids)
	})
	t.Run("the files of S3 are one operation", func(t *testing.T) {
		got := check(t, moto, boto3(t, "files"), "--fault=error_after", "--occurrence=1")

		assert.Equal(t, map[string]string{
			"PUT /{bucket} under error_after":       "recovered",
			"PUT /{bucket}/{key} under error_after": "recovered",
			"POST ?uploads under error_after":       "unsafe",
		}, got.byRun())
	})
	t.Run("a batch is sent twice", func(t *testing.T) {
		got := check(t, moto, boto3(t, "batch"), "--fault=drop_after")

		assert.Equal(t, map[string]string{"SendMessageBatch under drop_after": "unsafe"}, got.byRun())
		assert.Equal(t, strconv.Itoa(2*(beforeFaults+2)), onMoto(t, moto, "messages", "jobs"))
	})
	t.Run("a deduplication id is a key, in a batch too", func(t *testing.T) {
		for i, operation := range []string{"SendMessageBatch", "SendMessage"} {
			got := check(t, moto, boto3(t, "fifo"), "--fault=drop_after", "--operation="+operation)

			assert.Equal(t, map[string]string{operation + " under drop_after": "recovered"}, got.byRun())
			assert.Zero(t, got.exit)
			executions := (i + 1) * (beforeFaults + 1)
			assert.Equal(t, strconv.Itoa(3*executions), onMoto(t, moto, "messages", "jobs.fifo"))
		}
	})

	// moto reads the service from the signature, which it does not verify.
	const scan = `--observe=curl -fsS "$ONCEPLANE_UPSTREAM_URL" -H 'X-Amz-Target: DynamoDB_20120810.Scan' --json '{"TableName": "wallets"}' ` +
		`-H 'Authorization: AWS4-HMAC-SHA256 Credential=made-up/20260101/us-east-1/dynamodb/aws4_request'`
	for wallet, c := range map[string]struct {
		returned, outcome string
		flags             []string
	}{
		"returned": {returned: "UPDATED_NEW", outcome: "unsafe"},
		"observed": {returned: "NONE", outcome: "unsafe", flags: []string{scan}},
		"unseen":   {returned: "NONE", outcome: "unproven"},
	} {
		t.Run("an ADD runs twice, and the balance is "+wallet, func(t *testing.T) {
			got := check(t, moto, boto3(t, "deposit", wallet, c.returned), append(c.flags, "--fault=drop_after")...)

			assert.Equal(t, map[string]string{"UpdateItem under drop_after": c.outcome}, got.byRun())
			assert.NotZero(t, got.exit)
			assert.Equal(t, strconv.Itoa(100*(beforeFaults+2)), onMoto(t, moto, "balance", wallet))
		})
	}
}

func TestBoto3ReadsAndRetriesAnInjectedErrorInEachProtocol(t *testing.T) {
	t.Parallel()
	command := boto3(t, "errors")
	for status, want := range map[int][]string{
		http.StatusInternalServerError: {
			"ec2 InternalError 1", "query InternalFailure 1", "json InternalFailure 1", "rest-xml InternalFailure 1",
			"rest-json InternalFailure 1", "s3 InternalError 1", "cbor InternalFailure 1",
		},
		http.StatusTooManyRequests: {
			"ec2 RequestLimitExceeded 1", "query Throttling 1", "json ThrottlingException 1", "rest-xml Throttling 1",
			"rest-json ThrottlingException 1", "s3 SlowDown 1", "cbor ThrottlingException 1",
		},
	} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			t.Parallel()
			upstream := httptest.NewServer(http.NotFoundHandler())
			defer upstream.Close()
			cloud := onceplanetest.Start(t, onceplanetest.Upstream(upstream.URL))
			cloud.Arm(onceplanetest.Fault{Operation: "*", Kind: onceplanetest.Reject, Status: status, Times: 2 * len(want)})
			cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
			cmd.Env = append(bareEnv(t), "ONCEPLANE_API_URL="+cloud.APIURL)

			output, err := cmd.CombinedOutput()

			require.NoError(t, err, "%s", output)
			assert.Equal(t, want, strings.Split(strings.TrimSpace(string(output)), "\n"))
		})
	}
}

// startTickets returns the URL of node/tickets-server.js, which ends with the test.
func startTickets(t *testing.T, node string) string {
	cmd := exec.CommandContext(t.Context(), node, "node/tickets-server.js")
	cmd.Env = bareEnv(t)
	output, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // it was killed
	address, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	return strings.TrimSpace(address)
}

// assertShowsTheDuplicate holds the first run's findings against the one ticket that the server has made twice.
func assertShowsTheDuplicate(t *testing.T, got report, server string) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server+"/tickets", nil)
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	var tickets []struct{ ID, Title string }
	require.NoError(t, json.NewDecoder(response.Body).Decode(&tickets))

	var duplicate []string
	first := map[string]string{}
	for _, ticket := range tickets {
		if first[ticket.Title] != "" {
			duplicate = append(duplicate, first[ticket.Title], ticket.ID)
		}
		first[ticket.Title] = ticket.ID
	}
	require.Len(t, duplicate, 2)
	assert.Contains(t, got.accusation(t), duplicate[0])
	assert.Contains(t, got.accusation(t), duplicate[1])
}

func TestApolloIsJudgedByOperation(t *testing.T) {
	t.Parallel()
	node := testenv.Node(t, "node")
	command := []string{node, "node/apollo.js"}
	flags := []string{"--fault=truncate", "--operation=mutation Report", "--operation=query Open"}
	want := map[string]string{"mutation Report under truncate": "unsafe", "query Open under truncate": "recovered"}
	const spec = "--spec=testdata/graphql.yaml"

	for name, flags := range map[string][]string{"with no spec": flags, "with a spec": append([]string{spec}, flags...)} {
		t.Run(name, func(t *testing.T) {
			server := startTickets(t, node)

			got := check(t, server, command, flags...)

			assert.Equal(t, want, got.byRun())
			assertShowsTheDuplicate(t, got, server)
		})
	}
	t.Run("on the mock", func(t *testing.T) {
		assert.Equal(t, want, checkWith(t, command, append([]string{spec}, flags...)...).byRun())
	})
}

func TestTheMCPSDKIsJudgedByTool(t *testing.T) {
	t.Parallel()
	node := testenv.Node(t, "node")
	command := []string{node, "node/mcp.js"}

	t.Run("only the tool that creates is a write", func(t *testing.T) {
		server := startTickets(t, node)

		got := check(t, server, command, "--fault=drop_after")

		assert.Equal(t, map[string]string{"tools/call create_ticket under drop_after": "unsafe"}, got.byRun())
		assert.Empty(t, got.Clean.Findings)
		assertShowsTheDuplicate(t, got, server)
	})
	t.Run("the handshake and the end of a session may be retried", func(t *testing.T) {
		got := check(t, startTickets(t, node), command, "--fault=drop_before", "--operation=initialize", "--operation=DELETE /mcp")

		assert.Len(t, got.Runs, 2)
		assert.Zero(t, got.exit)
	})
}
