package browser_test

import (
	_ "embed" // for the script
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/internal/testenv"
)

var largeSpecs = flag.Bool("large-specs", false, "also open the writes of the large sample specs, which takes minutes")

// sampleSpecs start with the smallSpecs.
var sampleSpecs = []string{
	"petstore.yaml", "twilio-conversations.yaml", "paypal-orders.json", "docker.yaml", "netlify.yaml",
	"hetzner.json", "openai.yaml", "square.json", "digitalocean.tar.gz", "stripe.yaml",
}

const smallSpecs = 3

// sampleSpec returns the flag that serves one. The database plays no part, so the test runs only in memory.
func sampleSpec(t *testing.T, file string) string {
	if os.Getenv("ONCEPLANE_TEST_DB") != "" {
		t.Skip("it runs without ONCEPLANE_TEST_DB")
	}
	return "--spec=" + testenv.Spec(t, file)
}

//go:embed writes.js
var openWrites string

// openEveryWrite fails unless each write on the page shows its form.
func (b *tab) openEveryWrite() {
	b.t.Helper()
	b.until(`document.querySelector(".opblock") !== null`)
	b.script(openWrites)
	count := eval[int](b, "writes.count")
	assert.Positive(b.t, count)
	for opened := 0; opened < count; opened = eval[int](b, "writes.opened") {
		b.until(fmt.Sprint("writes.opened > ", opened)) // so that each write has the tab's whole patience
	}
	assert.Empty(b.t, eval[[]string](b, "writes.failed"))
	b.t.Logf("%d writes, the slowest in %.0f ms", count, eval[float64](b, "writes.slowest"))
}

func TestEveryWriteOfEverySampleSpecOpens(t *testing.T) {
	t.Parallel()
	for i, file := range sampleSpecs {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			if i >= smallSpecs && !*largeSpecs {
				t.Skip("it is slow; give -large-specs")
			}
			_, _, b := userDocs(t, sampleSpec(t, file))
			b.openEveryWrite()
		})
	}
}

func TestEveryKindOfFormOpensAndIsSent(t *testing.T) {
	t.Parallel()
	_, sandbox, b := userDocs(t, "--spec=testdata/forms.yaml")
	b.openEveryWrite()
	b.try("addNote")
	assert.Equal(t, "text=Hello", b.execute(sandbox)[0].Request.Body, "a field that is left empty is not sent")
}

func TestExecuteAfterBackIsStillARetry(t *testing.T) {
	t.Parallel()
	leaveAndRetry := func(b *tab) {
		b.follow(".outcome a")
		b.back()
		b.shows(".execute", "Execute")
	}
	t.Run("JSON", func(t *testing.T) {
		sandbox, b := docs(t, "cloud")
		b.try("createVolume")
		b.paste(".body-param__text", `{"name": "mine", "size_gb": 3}`)
		b.execute(sandbox)
		leaveAndRetry(b)
		b.until(`document.querySelector(".body-param__text")?.value.includes("mine") === true`)
		assert.Equal(t, []string{"executed", "replayed"}, outcomes(b.execute(sandbox)))

		b.click(".new-key")
		assert.Equal(t, []string{"executed", "replayed", "executed"}, outcomes(b.execute(sandbox)))
	})
	t.Run("form", func(t *testing.T) {
		const text = `[data-property-name="text"] input`
		_, sandbox, b := userDocs(t, "--spec=testdata/forms.yaml")
		b.try("addNote")
		b.paste(text, "mine")
		sent := b.execute(sandbox)[0].Request.Body
		leaveAndRetry(b)
		b.until(fmt.Sprintf(`"text=" + document.querySelector(%q)?.value === %q`, text, sent))
		assert.Equal(t, []string{"executed", "replayed"}, outcomes(b.execute(sandbox)))
	})
}
