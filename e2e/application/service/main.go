// Command service makes one charge for each POST /orders. Its flags say how it retries, and when it answers.
package main

import (
	"crypto/rand"
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
	"time"
)

var (
	attempts   = flag.Int("attempts", 3, "how often one call sends the charge")
	pause      = flag.Duration("pause", 50*time.Millisecond, "the wait before each retry")
	calls      = flag.Int("calls", 1, "how often an outer loop makes the call")
	keyPer     = flag.String("key-per", "order", "when it makes a new key: for each order, call or attempt; or never")
	onFailure  = flag.String("on-failure", "report", "what it does when all has failed: report, swallow or die")
	background = flag.Bool("background", false, "answer 202 at once, and charge a moment later")
	worker     = flag.Bool("worker", false, "take no requests: charge once, and then make the file $ONCEPLANE_RUN_DIR/done")
	warmUp     = flag.Duration("warm-up", 0, "how long it answers 503 to everything after its start")
)

// client opens a connection for each attempt, so that Go's transport resends nothing by itself.
var client = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

func main() {
	flag.Parse()
	if *worker {
		work()
	}
	http.HandleFunc("GET /health", func(http.ResponseWriter, *http.Request) {})
	http.HandleFunc("POST /orders", order)
	warm := time.Now().Add(*warmUp)
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if time.Now().Before(warm) {
			http.Error(w, "warming up", http.StatusServiceUnavailable)
			return
		}
		http.DefaultServeMux.ServeHTTP(w, r)
	})))
}

func work() {
	if charge() {
		_ = os.WriteFile(os.Getenv("ONCEPLANE_RUN_DIR")+"/done", nil, 0o600)
	}
	time.Sleep(time.Hour)
}

func order(w http.ResponseWriter, _ *http.Request) {
	switch {
	case *background:
		time.AfterFunc(500*time.Millisecond, func() { charge() })
		w.WriteHeader(http.StatusAccepted)
	case charge(), *onFailure == "swallow":
		w.WriteHeader(http.StatusCreated)
	case *onFailure == "die":
		log.Fatal("unhandled error")
	default:
		w.WriteHeader(http.StatusBadGateway)
	}
}

func charge() bool {
	keys := map[string]string{"order": rand.Text()}
	for call := range *calls {
		keys["call"] = rand.Text()
		for attempt := range *attempts {
			if call > 0 || attempt > 0 {
				time.Sleep(*pause)
			}
			keys["attempt"] = rand.Text()
			err := send(keys[*keyPer])
			if err == nil {
				return true
			}
			log.Print("the charge failed: ", err)
		}
	}
	return false
}

func send(key string) error {
	body := strings.NewReader(`{"customer": "ada", "cents": 5}`)
	request, err := http.NewRequest(http.MethodPost, os.Getenv("PAYMENTS_URL")+"/charges", body)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if key != "" {
		request.Header.Set("Idempotency-Key", key)
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusCreated {
		return fmt.Errorf("status %d", response.StatusCode)
	}
	return nil
}
