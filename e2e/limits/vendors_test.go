package limits_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

const (
	rooms    = "/rooms?api-version=2025-03-13"
	sendMail = "/emails:send?api-version=2025-09-01"
	aMail    = `{"senderAddress": "a@example.com", "content": {"subject": "Hello", "plainText": "%s"}, "recipients": {"to": [{"address": "b@example.com"}]}}`
)

var azureProbes = map[string]probe{
	"Body": func(c *client, n int) *rig.Answer { return c.azure(sendMail, padded(aMail, n)) },
	"Signed text: the URL and the signed headers": func(c *client, n int) *rig.Answer {
		const digestLength = 44
		signedBesidePath := "POST\n\n" + http.TimeFormat + ";" + strings.TrimPrefix(c.root.Base, "http://") + ";"
		return c.azure(padded(rooms+"&a=%s", n-len(signedBesidePath)-digestLength), `{}`)
	},
	"Participants of a room": func(c *client, n int) *rig.Answer {
		return c.azure(rooms, `{"participants": {`+items(n, `"8:acs:#": {}`)+`}}`)
	},
	"Raw id of a participant": func(c *client, n int) *rig.Answer {
		return c.azure(rooms, `{"participants": {"`+padded("8:acs:%s", n)+`": {}}}`)
	},
}

var gremProbes = map[string]probe{
	"Body or upload": func(c *client, n int) *rig.Answer {
		return c.grem.Post("/uploads", letters(n), rig.Header("Content-Type", "application/octet-stream"))
	},
	"Stored object, lead, event or message": func(c *client, n int) *rig.Answer { return c.grem.Post("/leads", padded(`{"source":"%s"}`, n)) },
	"limit of a page":                       func(c *client, n int) *rig.Answer { return c.grem.Get(fmt.Sprint("/leads?limit=", n)) },
	"clientMessageId": func(c *client, n int) *rig.Answer {
		return c.grem.Post("/chat/messages", `{"text": "Hello", "clientMessageId": "`+letters(n)+`"}`)
	},
	"Lead id in a path": func(c *client, n int) *rig.Answer {
		return c.grem.Post("/match/leads/"+letters(n)+"/events", `{"type": "viewed"}`)
	},
}

func template(sections string) string {
	return `{"ROSTemplateFormatVersion":"2015-09-01",` + sections + `}`
}

// stack creates one of the template, with further parameters.
func (c *client) stack(template string, nameAndValue ...string) *rig.Answer {
	return c.ros("CreateStack", slices.Concat([]string{"StackName", "a", "TemplateBody", template}, nameAndValue)...)
}

func (c *client) emptyStack(nameAndValue ...string) *rig.Answer {
	return c.stack(template(`"Resources":{}`), nameAndValue...)
}

func (c *client) stackOf(resourceType, properties string) *rig.Answer {
	return c.stack(template(`"Resources":{"R":{"Type":"ALIYUN::ECS::` + resourceType + `","Properties":{` + properties + `}}}`))
}

// numbered is n parameters with the value a, in whose name # counts from 1.
func numbered(n int, name string) (nameAndValue []string) {
	for i := range n {
		nameAndValue = append(nameAndValue, strings.ReplaceAll(name, "#", strconv.Itoa(i+1)), "a"+strconv.Itoa(i))
	}
	return nameAndValue
}

var rosProbes = map[string]probe{
	"Body": func(c *client, n int) *rig.Answer {
		form := c.rosForm("ListStacks", "Padding", "")
		form.Set("Padding", letters(n-len(form.Encode())))
		return c.sendROS(form)
	},
	"Parameters in the query, and in the form": func(c *client, n int) *rig.Answer {
		return c.ros("ListStacks", numbered(n-len(c.rosForm("")), "Other#")...)
	},
	"SignatureNonce":              func(c *client, n int) *rig.Answer { return c.ros("ListStacks", "SignatureNonce", letters(n)) },
	"SignedHeaders":               (*client).listStacksSigning,
	"ClientToken":                 func(c *client, n int) *rig.Answer { return c.emptyStack("ClientToken", letters(n)) },
	"StackName":                   func(c *client, n int) *rig.Answer { return c.emptyStack("StackName", letters(n)) },
	"TimeoutInMinutes":            func(c *client, n int) *rig.Answer { return c.emptyStack("TimeoutInMinutes", strconv.Itoa(n)) },
	"PageSize":                    func(c *client, n int) *rig.Answer { return c.ros("ListStacks", "PageSize", strconv.Itoa(n)) },
	"Values of one filter":        func(c *client, n int) *rig.Answer { return c.ros("ListStacks", numbered(n, "StackName.#")...) },
	"Tags of a stack or resource": func(c *client, n int) *rig.Answer { return c.emptyStack(numbered(n, "Tags.#.Key")...) },
	"Key or value of a tag":       func(c *client, n int) *rig.Answer { return c.emptyStack("Tags.1.Key", letters(n)) },
	"Template":                    func(c *client, n int) *rig.Answer { return c.stack(padded(template(`"Description":"%s"`), n)) },
	"Nesting of a template":       func(c *client, n int) *rig.Answer { return c.stack(template(`"Metadata":{"a":` + nested(n-2) + `}`)) },
	"Parameters of a template": func(c *client, n int) *rig.Answer {
		return c.stack(template(`"Parameters":{` + items(n, `"P#":{"Type":"String","Default":"a"}`) + `}`))
	},
	"Resources of a template": func(c *client, n int) *rig.Answer {
		return c.stack(template(`"Resources":{` + items(n, `"R#":{"Type":"ALIYUN::ECS::VPC"}`) + `}`))
	},
	"Outputs of a template": func(c *client, n int) *rig.Answer {
		return c.stack(template(`"Outputs":{` + items(n, `"O#":{"Value":1}`) + `}`))
	},
	// A value counts as JSON, so a text has two quotes.
	"Values of a template's references, added up": func(c *client, n int) *rig.Answer {
		return c.stack(template(`"Parameters":{"P":{"Type":"String"}},"Outputs":{"O":{"Value":{"Ref":"P"}}}`),
			"Parameters.1.ParameterKey", "P", "Parameters.1.ParameterValue", letters(n-2))
	},
	"Results of a template's functions, added up": func(c *client, n int) *rig.Answer {
		const parts, delimiter = 11, 100_000
		list := `"` + letters(n-2-(parts-1)*delimiter) + `",` + items(parts-1, `""`)
		return c.stack(template(`"Outputs":{"O":{"Value":{"Fn::Join":["` + letters(delimiter) + `",[` + list + `]]}}}`))
	},
	"Rules of a group, in each direction": func(c *client, n int) *rig.Answer {
		return c.stackOf("SecurityGroup", `"SecurityGroupEgress":[`+items(n, `{"IpProtocol":"tcp","PortRange":"#/#"}`)+`]`)
	},
	"UserData": func(c *client, n int) *rig.Answer {
		return c.stackOf("Instance", `"ImageId":"debian","InstanceType":"small","UserData":"`+letters(n)+`"`)
	},
}

// listStacksSigning makes a call with a signature of version 3 over n headers.
func (c *client) listStacksSigning(n int) *rig.Answer {
	digest := func(text string) string { sum := sha256.Sum256([]byte(text)); return hex.EncodeToString(sum[:]) }
	headers := map[string]string{
		"host": strings.TrimPrefix(c.root.Base, "http://"), "x-acs-action": "ListStacks", "x-acs-version": "2019-09-10",
		"x-acs-date": time.Now().UTC().Format(time.RFC3339), "x-acs-signature-nonce": strconv.Itoa(n), "x-acs-content-sha256": digest(""),
	}
	for len(headers) < n {
		headers[fmt.Sprint("x-acs-other-", len(headers))] = "a"
	}
	var options []rig.Option
	names, canonical := slices.Sorted(maps.Keys(headers)), "GET\n/\nRegionId=cn-hangzhou\n"
	for _, name := range names {
		options, canonical = append(options, rig.Header(name, headers[name])), canonical+name+":"+headers[name]+"\n"
	}
	signed := strings.Join(names, ";")
	mac := hmac.New(sha256.New, []byte(c.box.Env["ALIBABA_CLOUD_ACCESS_KEY_SECRET"]))
	mac.Write([]byte("ACS3-HMAC-SHA256\n" + digest(canonical+"\n"+signed+"\n"+digest(""))))
	return c.root.Get("/?RegionId=cn-hangzhou", append(options, rig.Header("Authorization", fmt.Sprintf(
		"ACS3-HMAC-SHA256 Credential=%s,SignedHeaders=%s,Signature=%x", c.box.Env["ALIBABA_CLOUD_ACCESS_KEY_ID"], signed, mac.Sum(nil))))...)
}
