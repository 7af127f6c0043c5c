package console

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/page"
	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/resources/core"
)

const sessionLife = 12 * time.Hour

// guard shows the sign-in form in place of any page, at that page's own address.
func (c *console) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get(versionHeader) != "" {
			gateway.VisitFrom(r.Context()).LogAtDebug()
		}
		if c.Token == "" || c.admits(r) {
			next.ServeHTTP(w, r)
			return
		}
		c.askForToken(w, r, r.URL.RequestURI(), "")
	})
}

func (c *console) askForToken(w http.ResponseWriter, r *http.Request, next, problem string) {
	f := c.newFrame(w, r)
	f.Title, f.Problem, f.status = "Sign in", problem, http.StatusUnauthorized
	w.Header().Set("WWW-Authenticate", "Bearer")
	_ = render(f, "sign-in.html", struct {
		*frame
		Next string
	}{f, next})
}

func (c *console) admits(r *http.Request) bool {
	if core.SameSecret(pipeline.Bearer(r), c.Token) {
		return true
	}
	cookie, err := r.Cookie(c.cookieName(r))
	if err != nil {
		return false
	}
	until, _, _ := strings.Cut(cookie.Value, ".")
	seconds, err := strconv.ParseInt(until, 10, 64)
	return err == nil && time.Now().Unix() < seconds && core.SameSecret(cookie.Value, c.pass(seconds))
}

// pass is a session: its end, signed with the token. A browser sends a cookie to every port of a host, so
// it does not hold the token itself. Any replica can check it, and a new token ends all sessions.
func (c *console) pass(until int64) string {
	end := strconv.FormatInt(until, 10)
	mac := hmac.New(sha256.New, []byte(c.Token))
	mac.Write([]byte("console session until " + end))
	return end + "." + hex.EncodeToString(mac.Sum(nil))
}

// cookieName differs by address, so that two servers on one host do not sign each other's visitor out.
func (c *console) cookieName(r *http.Request) string {
	address := sha256.Sum256([]byte(gateway.VisitFrom(r.Context()).BaseURL))
	return "onceplane_" + hex.EncodeToString(address[:4])
}

func (c *console) setCookie(w http.ResponseWriter, r *http.Request, value string, maxAge int) {
	http.SetCookie(w, &http.Cookie{
		Name: c.cookieName(r), Value: value, Path: page.Root(r) + "/", MaxAge: maxAge, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: strings.HasPrefix(gateway.VisitFrom(r.Context()).BaseURL, "https:"),
	})
}

// signIn takes the token from the body alone, which is in no log or history.
func (c *console) signIn(w http.ResponseWriter, r *http.Request) {
	form, err := readForm(w, r)
	if err != nil {
		c.newFrame(w, r).fail(err)
		return
	}
	next := ownPage(form.text("next"), "/")
	if c.Token != "" {
		if !core.SameSecret(form.text("token"), c.Token) {
			c.askForToken(w, r, next, "That is not this server's admin token.")
			return
		}
		c.setCookie(w, r, c.pass(time.Now().Add(sessionLife).Unix()), int(sessionLife.Seconds()))
	}
	redirect(w, r, next)
}

func (c *console) signOut(w http.ResponseWriter, r *http.Request) {
	c.setCookie(w, r, "", -1)
	goHome(w, r)
}

// ownPage returns the address if it is one of a sandbox's screens, so that no form can lead elsewhere.
func ownPage(address, otherwise string) string {
	path, _, _ := strings.Cut(address, "?")
	if rest, ok := strings.CutPrefix(path, "/console/"); ok && strings.Contains(rest, "/") && !strings.ContainsAny(rest, `.\`) {
		return address
	}
	return otherwise
}
