package main

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// A sandbox is a client of one. After its first failure it sends nothing more, and err has the cause.
type sandbox struct {
	ID      string            `json:"id"`
	Project string            `json:"project_id"`
	Token   string            `json:"token"`
	Env     map[string]string `json:"env"`

	ctx  context.Context
	addr string
	err  error
}

// A reply is what the parts need of any response.
type reply struct {
	ResourceID string `json:"resource_id"`
	StackID    string `json:"StackId"`
	Status     string
}

func (p *process) newSandbox(ctx context.Context, settings string) *sandbox {
	s := &sandbox{ctx: ctx, addr: p.addr}
	if body := s.send(http.MethodPost, "/_onceplane/sandboxes", "application/json", settings); s.err == nil {
		s.err = json.Unmarshal(body, s)
	}
	return s
}

func (s *sandbox) send(method, path, contentType, body string) (answer []byte) {
	if s.err == nil {
		answer, s.err = s.try(method, path, contentType, body)
	}
	return answer
}

func (s *sandbox) try(method, path, contentType, body string) ([]byte, error) {
	r, err := http.NewRequestWithContext(s.ctx, method, "http://"+s.addr+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	r.Header.Set("Content-Type", contentType)
	if strings.HasPrefix(path, s.scope()) {
		r.Header.Set("Authorization", "Bearer "+s.Token)
		r.Header.Set("Idempotency-Key", rand.Text())
	}
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil, fmt.Errorf("%s %s got %s: %.500s", method, path, response.Status, answer)
	}
	return answer, err
}

func (s *sandbox) read(answer []byte) (r reply) {
	if s.err == nil {
		s.err = json.Unmarshal(answer, &r)
	}
	return r
}

func (s *sandbox) scope() string { return "/api/v1/scopes/" + s.Project }

func (s *sandbox) cloud(method, path, body string) []byte {
	return s.send(method, s.scope()+path, "application/json", body)
}

// create returns the id of a resource whose create is an operation.
func (s *sandbox) create(path, body string) string {
	return s.read(s.cloud(http.MethodPost, path, body)).ResourceID
}

func (s *sandbox) admin(path, body string) {
	s.send(http.MethodPost, "/_onceplane/sandboxes/"+s.ID+path, "application/json", body)
}

func (s *sandbox) advanceAnHour() { s.admin("/clock/advance", `{"seconds": 3600}`) }

// ros calls an action, with a signature of version 1.
func (s *sandbox) ros(action string, form url.Values) reply {
	for name, value := range map[string]string{
		"Action": action, "Version": "2019-09-10", "RegionId": "cn-hangzhou", "AccessKeyId": s.Env["ALIBABA_CLOUD_ACCESS_KEY_ID"],
		"Timestamp": time.Now().UTC().Format(time.RFC3339), "SignatureNonce": rand.Text(),
	} {
		form.Set(name, value)
	}
	mac := hmac.New(sha1.New, []byte(s.Env["ALIBABA_CLOUD_ACCESS_KEY_SECRET"]+"&"))
	mac.Write([]byte("POST&%2F&" + url.QueryEscape(strings.ReplaceAll(form.Encode(), "+", "%20"))))
	form.Set("Signature", base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	return s.read(s.send(http.MethodPost, "/", "application/x-www-form-urlencoded", form.Encode()))
}

func (s *sandbox) createStack(template string) string {
	return s.ros("CreateStack", url.Values{"StackName": {"load"}, "TemplateBody": {template}}).StackID
}

// expectStack fails unless the stack has the status.
func (s *sandbox) expectStack(id, status string) {
	if got := s.ros("GetStack", url.Values{"StackId": {id}}).Status; got != status {
		s.err = cmp.Or(s.err, fmt.Errorf("a stack is %s, not %s", got, status))
	}
}

// joined is so many items of a JSON list or object, without its brackets.
func joined(count int, item func(i int) string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ",")
}

// vpcs is a template of so many networks. If they are chained, each waits for the one before.
func vpcs(count int, chained bool) string {
	return `{"ROSTemplateFormatVersion":"2015-09-01","Resources":{` + joined(count, func(i int) string {
		if chained && i > 0 {
			return fmt.Sprintf(`"R%d":{"Type":"ALIYUN::ECS::VPC","DependsOn":"R%d"}`, i, i-1)
		}
		return fmt.Sprintf(`"R%d":{"Type":"ALIYUN::ECS::VPC"}`, i)
	}) + `}}`
}
