package ros

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"

	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/handlers/problem"
	"github.com/onceplane/onceplane/handlers/ros/rpc"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/orchestration"
)

const (
	accessKeyNotFound refusal.Code = "InvalidAccessKeyId.NotFound"
	actionNotFound    refusal.Code = "InvalidAction.NotFound"
	nonceUsed         refusal.Code = "SignatureNonceUsed"
	timestampExpired  refusal.Code = "InvalidTimeStamp.Expired"
	unsupportedMethod refusal.Code = "UnsupportedHTTPMethod"
)

// statuses has ROS's codes whose status is not 400.
var statuses = map[refusal.Code]int{
	accessKeyNotFound:              http.StatusNotFound,
	actionNotFound:                 http.StatusNotFound,
	orchestration.StackNotFound:    http.StatusNotFound,
	unsupportedMethod:              http.StatusMethodNotAllowed,
	orchestration.ActionInProgress: http.StatusConflict,
}

type errorReply struct {
	reply
	Code    refusal.Code
	Message string
}

func (a *api) Fail(w http.ResponseWriter, c *pipeline.Call, err error) {
	p := problem.From(err)
	status := p.Status
	code := rpc.InvalidParameter
	refused, ok := errors.AsType[*refusal.Error](err)
	switch {
	case ok && status == 0: // a code of ROS's own, which the cloud API has no status for
		status = cmp.Or(statuses[refused.Code], http.StatusBadRequest)
		code = refused.Code
	case status == http.StatusUnauthorized:
		status = http.StatusNotFound
		code = accessKeyNotFound
	case status == http.StatusTooManyRequests:
		code = "Throttling"
		adviseWait(w.Header())
	case status == http.StatusInternalServerError:
		code = "InternalError"
	case status > http.StatusInternalServerError:
		code = "ServiceUnavailable"
	}
	if code == orchestration.ActionInProgress {
		c.Entry.Retryable = true
	}
	send(w, c, status, &errorReply{Code: code, Message: p.Detail})
}

// adviseWait repeats Retry-After, which Alibaba's SDKs do not read, in the headers that they do: newer ones the
// first, and older ones the second. Both are in milliseconds.
func adviseWait(header http.Header) {
	if seconds, err := strconv.Atoi(header.Get("Retry-After")); err == nil {
		milliseconds := strconv.Itoa(1000 * seconds)
		header.Set("X-Acs-Retry-After", milliseconds)
		header.Set("X-Ratelimit-User", "TimeLeft:"+milliseconds)
	}
}
