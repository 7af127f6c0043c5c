package console

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"
	"time"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/page"
	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/resources/core"
)

const sessionLife = 12 * time.Hour

// Admits reports whether a request may see the console, and so the credentials of every sandbox.
func (cfg Config) Admits(r *http.Request) (bool, error) {
	if cfg.Token == "" || core.SameSecret(pipeline.Bearer(r), cfg.Token) {
		return true, nil
	}
	cookies := r.CookiesNamed(cookieName(r))
	if len(cookies) == 0 {
		return false, nil
	}
	return cfg.Sandboxes.HasSession(cfg.session(cookies[0].Value))
}

// session is what the database keeps of a cookie, which is random. A browser sends a cookie to every port of
// a host, so it must not hold the token. Nothing that is stored opens the console, and a new token ends all sessions.
func (cfg Config) session(cookie string) []byte {
	mac := hmac.New(sha256.New, []byte(cfg.Token))
	mac.Write([]byte(cookie))
	return mac.Sum(nil)
}

// guard shows the sign-in form in place of any page, at that page's own address.
func (c *console) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get(versionHeader) != "" {
			gateway.VisitFrom(r.Context()).LogAtDebug()
		}
		admitted, err := c.Admits(r)
		switch {
		case err != nil:
			c.newGuestFrame(w, r).fail(err)
		case admitted:
			next.ServeHTTP(w, r)
		default:
			c.askForToken(w, r, ownPage(r.URL.RequestURI(), "/"), "")
		}
	})
}

// newGuestFrame is for a visitor who has not been admitted.
func (c *console) newGuestFrame(w http.ResponseWriter, r *http.Request) *frame {
	f := c.newFrame(w, r)
	f.SignedIn = false
	return f
}

func (c *console) askForToken(w http.ResponseWriter, r *http.Request, next, problem string) {
	f := c.newGuestFrame(w, r)
	f.Title = "Sign in"
	f.Problem = problem
	f.status = http.StatusUnauthorized
	f.setAddress(next)
	w.Header().Set("WWW-Authenticate", "Bearer")
	_ = render(f, "sign-in.html", f)
}

// cookieName differs by address, so that two servers on one host do not sign each other's visitor out.
func cookieName(r *http.Request) string {
	address := sha256.Sum256([]byte(gateway.VisitFrom(r.Context()).BaseURL))
	return "onceplane_" + hex.EncodeToString(address[:4])
}

func setCookie(w http.ResponseWriter, r *http.Request, value string, maxAge int) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(r), Value: value, Path: page.Root(r) + "/", MaxAge: maxAge,
		HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: strings.HasPrefix(gateway.VisitFrom(r.Context()).BaseURL, "https:"),
	})
}

// signIn takes the token from the body alone, which is in no log or history.
func (c *console) signIn(w http.ResponseWriter, r *http.Request) {
	form, err := readForm(w, r)
	if err != nil {
		c.newGuestFrame(w, r).fail(err)
		return
	}
	next := ownPage(form.text("next"), "/")
	if c.Token != "" {
		if !core.SameSecret(form.text("token"), c.Token) {
			c.askForToken(w, r, next, "That is not this server's admin token.")
			return
		}
		cookie := rand.Text()
		if err := c.Sandboxes.StartSession(c.session(cookie), time.Now().Add(sessionLife)); err != nil {
			c.newGuestFrame(w, r).fail(err)
			return
		}
		setCookie(w, r, cookie, int(sessionLife.Seconds()))
	}
	redirect(w, r, next)
}

// signOut ends the session on every replica, so a copy of its cookie is worth nothing.
func (c *console) signOut(w http.ResponseWriter, r *http.Request) {
	form, err := readForm(w, r)
	cookies := r.CookiesNamed(cookieName(r))
	if err == nil && len(cookies) > 0 {
		err = c.Sandboxes.EndSession(c.session(cookies[0].Value))
	}
	if err != nil {
		c.newFrame(w, r).fail(err)
		return
	}
	setCookie(w, r, "", -1)
	redirect(w, r, ownPage(form.text("next"), "/"))
}
