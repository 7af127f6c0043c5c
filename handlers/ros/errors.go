package ros

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/handlers/problem"
	"github.com/onceplane/onceplane/handlers/ros/rpc"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/orchestration"
)

const (
	accessKeyNotFound core.Code = "InvalidAccessKeyId.NotFound"
	actionNotFound    core.Code = "InvalidAction.NotFound"
	nonceUsed         core.Code = "SignatureNonceUsed"
	timestampExpired  core.Code = "InvalidTimeStamp.Expired"
	unsupportedMethod core.Code = "UnsupportedHTTPMethod"
)

// statuses has ROS's codes whose status is not 400.
var statuses = map[core.Code]int{
	accessKeyNotFound:              http.StatusNotFound,
	actionNotFound:                 http.StatusNotFound,
	orchestration.StackNotFound:    http.StatusNotFound,
	unsupportedMethod:              http.StatusMethodNotAllowed,
	orchestration.ActionInProgress: http.StatusConflict,
}

type errorReply struct {
	reply
	Code    core.Code
	Message string
}

func (a *api) Fail(w http.ResponseWriter, c *pipeline.Call, err error) {
	p := problem.From(err)
	status, code := p.Status, rpc.InvalidParameter
	switch refusal, ok := errors.AsType[*core.Error](err); {
	case ok && status == 0: // a code of ROS's own, which the cloud API has no status for
		status, code = cmp.Or(statuses[refusal.Code], http.StatusBadRequest), refusal.Code
	case status == http.StatusUnauthorized:
		status, code = http.StatusNotFound, accessKeyNotFound
	case status == http.StatusTooManyRequests:
		code = "Throttling"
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
